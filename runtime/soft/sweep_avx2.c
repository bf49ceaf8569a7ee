#define SIMD_SET SIMD_AVX2
#include "simd/dispatch.h"

#if SIMD_DISPATCHES
#include "soft/one_set.h"
#endif
