#define SIMD_SET SIMD_AVX512
#define LANES 8 /* fetching the pixels takes most of the time, and sixteen at once take longer */
#include "simd/dispatch.h"

#if SIMD_DISPATCHES
#include "data/warp_kernels.h"
#endif
