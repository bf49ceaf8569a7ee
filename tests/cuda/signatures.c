/* Declares what runtime/cuda/api.h lists. After cuda.h and nvrtc.h, any difference is an error. */
#include "cuda/api.h"

#define DRIVER_PROTOTYPE(name, ...) CUresult name(__VA_ARGS__);
#define NVRTC_PROTOTYPE(name, ...) nvrtcResult name(__VA_ARGS__);
EACH_DRIVER_FUNCTION(DRIVER_PROTOTYPE)
EACH_NVRTC_FUNCTION(NVRTC_PROTOTYPE)

#ifdef CUDA_VERSION
#define SAME_VALUE(ours, value, theirs) _Static_assert((int)(ours) == (int)(theirs), #theirs);
EACH_CUDA_CONSTANT(SAME_VALUE)

_Static_assert(sizeof(CUresult) == sizeof(int) && sizeof(CUdevice) == sizeof(int) &&
                   sizeof(CUdevice_attribute) == sizeof(int) &&
                   sizeof(CUfunction_attribute) == sizeof(int) &&
                   sizeof(nvrtcResult) == sizeof(int) &&
                   sizeof(CUdeviceptr) == sizeof(unsigned long long),
               "the types that api.h defines for itself");
#endif
