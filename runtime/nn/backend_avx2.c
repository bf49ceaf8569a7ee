#define SIMD_SET SIMD_AVX2
#define SIMD_UNCHECKED
#include "simd/dispatch.h"

#if SIMD_DISPATCHES
#include "nn/backend_kernels.h"
#endif
