/* Elementary functions of every lane. Needs SIMD_VECTORS. */
#ifndef SIMD_FUNCTIONS_H
#define SIMD_FUNCTIONS_H

#include "simd/vector.h"

INLINE lanes square_root(lanes x) {
#if SIMD_SET == SIMD_BASELINE
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = __builtin_sqrtf(x[lane]);
#else
    __asm__("vsqrtps %0, %0" : "+v"(x));
#endif
    return x;
}

/* To within 2e-6 of its size, with x held within 30 of zero. A NaN stays one. */
INLINE lanes exponential(lanes x) {
    const float rounder = 0x1.8p23f; /* adding it leaves a whole number in the low bits */
    x = minimum(splat(30), maximum(splat(-30), x));
    const lanes shifted = x * 1.44269504f + rounder;
    const lanes r = x - (shifted - rounder) * 0.69314718f, square = r * r;
    const lanes high = (1 / 24.0f + r * (1 / 120.0f)) + square * (1 / 720.0f);
    const lanes series = (1 + r) + square * ((0.5f + r * (1 / 6.0f)) + square * high);
    return series * from_bits(((to_bits(shifted) + 127) & 0xff) << 23);
}

INLINE lanes logistic(lanes x) {
    return 1 / (1 + exponential(-x));
}

INLINE lanes hyperbolic_tangent(lanes x) {
    return 1 - 2 / (1 + exponential(x + x));
}

#endif
