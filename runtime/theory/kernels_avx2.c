#define SIMD_SET SIMD_AVX2
#include "simd/dispatch.h"
#if SIMD_DISPATCHES
#include "theory/tensor_kernels.h"
#endif
