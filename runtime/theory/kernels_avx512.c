#define SIMD_SET SIMD_AVX512
#include "simd/dispatch.h"
#if SIMD_DISPATCHES
#include "theory/tensor_kernels.h"
#endif
