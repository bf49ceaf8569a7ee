/* The little that we use of NVIDIA's driver and of NVRTC, declared here so that building needs
 * neither. tests/cuda/signatures.c holds all of it against cuda.h and nvrtc.h. */
#ifndef CUDA_API_H
#define CUDA_API_H

#include <stddef.h>

#ifndef CUDA_VERSION
typedef int CUresult, CUdevice, CUdevice_attribute, CUfunction_attribute, nvrtcResult;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct _nvrtcProgram *nvrtcProgram;
#endif

/* Our name, the value, and NVIDIA's name. */
#define EACH_CUDA_CONSTANT(C)                                                         \
    C(DRIVER_OUT_OF_MEMORY, 2, CUDA_ERROR_OUT_OF_MEMORY)                              \
    C(DEVICE_MAJOR, 75, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)                 \
    C(DEVICE_MINOR, 76, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)                 \
    C(DEVICE_SHARED_BYTES, 97, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) \
    C(FUNCTION_SHARED_BYTES, 8, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)

#define CUDA_ENUMERATOR(ours, value, theirs) ours = (value),
enum { EACH_CUDA_CONSTANT(CUDA_ENUMERATOR) };

/* Each returns a CUresult, which is 0 for success. */
#define EACH_DRIVER_FUNCTION(F)                                                               \
    F(cuInit, unsigned flags)                                                                 \
    F(cuDriverGetVersion, int *version)                                                       \
    F(cuGetErrorString, CUresult result, const char **text)                                   \
    F(cuDeviceGet, CUdevice *device, int ordinal)                                             \
    F(cuDeviceGetAttribute, int *value, CUdevice_attribute attribute, CUdevice device)        \
    F(cuDevicePrimaryCtxRetain, CUcontext *context, CUdevice device)                          \
    F(cuDevicePrimaryCtxRelease_v2, CUdevice device)                                          \
    F(cuCtxSetCurrent, CUcontext context)                                                     \
    F(cuMemGetInfo_v2, size_t *unused, size_t *total)                                         \
    F(cuMemAlloc_v2, CUdeviceptr *address, size_t bytes)                                      \
    F(cuMemFree_v2, CUdeviceptr address)                                                      \
    F(cuMemsetD8_v2, CUdeviceptr address, unsigned char value, size_t bytes)                  \
    F(cuMemcpyHtoD_v2, CUdeviceptr to, const void *from, size_t bytes)                        \
    F(cuMemcpyDtoH_v2, void *to, CUdeviceptr from, size_t bytes)                              \
    F(cuModuleLoadData, CUmodule *module, const void *image)                                  \
    F(cuModuleUnload, CUmodule module)                                                        \
    F(cuModuleGetFunction, CUfunction *function, CUmodule module, const char *name)           \
    F(cuFuncSetAttribute, CUfunction function, CUfunction_attribute attribute, int value)     \
    F(cuLaunchKernel, CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,            \
      CUstream stream, void **arguments, void **extra)

/* Each returns an nvrtcResult, which is 0 for success. */
#define EACH_NVRTC_FUNCTION(F)                                                                 \
    F(nvrtcCreateProgram, nvrtcProgram *program, const char *source, const char *name,         \
      int header_count, const char *const *headers, const char *const *header_names)           \
    F(nvrtcDestroyProgram, nvrtcProgram *program)                                              \
    F(nvrtcCompileProgram, nvrtcProgram program, int option_count, const char *const *options) \
    F(nvrtcGetProgramLogSize, nvrtcProgram program, size_t *bytes)                             \
    F(nvrtcGetProgramLog, nvrtcProgram program, char *log)                                     \
    F(nvrtcGetCUBINSize, nvrtcProgram program, size_t *bytes)                                  \
    F(nvrtcGetCUBIN, nvrtcProgram program, char *image)

#endif
