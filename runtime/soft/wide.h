/* Wide numbers: floats with a 32-bit exponent of their own. */
#ifndef SOFT_WIDE_H
#define SOFT_WIDE_H

#include "simd/vector.h"

/* mantissa * 2^exponent. The mantissa is 0 or about 1 in size, except while a sum is under way. */
typedef struct {
    lanes mantissa;
    int_lanes exponent;
} Wide;

/* Below that of any other number, with room to add two and subtract a third. */
#define EXPONENT_OF_ZERO (-(1 << 29))

INLINE int_lanes higher(int_lanes a, int_lanes b) {
#if SIMD_SET == SIMD_BASELINE
    return choose_int(MASK(a > b), a, b);
#else
    __asm__("vpmaxsd %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
    return a;
#endif
}

/* 2^(exponent - top), where that is at most 2^127; 0 where it is too small for a float. */
INLINE lanes fraction(int_lanes exponent, int_lanes top) {
    const int_lanes bottom = top - 127;
    return from_bits((higher(exponent, bottom) - bottom) << 23);
}

#if SIMD_SET == SIMD_AVX512
INLINE lanes times_power_of_two(lanes x, lanes n) {
    __asm__("vscalefps %2, %1, %0" : "=v"(x) : "v"(x), "v"(n));
    return x;
}
#endif

/* x * 2^(exponent - top), on the same terms. */
INLINE lanes align_to(lanes x, int_lanes exponent, int_lanes top) {
#if SIMD_SET == SIMD_AVX512
    return times_power_of_two(x, to_floats(exponent - top));
#else
    return x * fraction(exponent, top);
#endif
}

/* x * 2^exponent. */
INLINE Wide widen(lanes x, int_lanes exponent) {
    const int_lanes field = to_bits(x) & 0x7f800000, sum = exponent + (field >> 23) - 127;
    const int_lanes some = MASK(x != 0.0f) & MASK(sum > EXPONENT_OF_ZERO / 2);
    const Wide wide = {x * keep_where(some, from_bits(0x7f000000 - field)),
                       choose_int(some, sum, splat_int(EXPONENT_OF_ZERO))};
    return wide;
}

INLINE Wide wide_of(lanes x) {
    return widen(x, splat_int(0));
}

/* x * 2^exponent as a float. Stops short of infinity, which would turn into NaN on its way through
 * a softmax. */
INLINE lanes narrow(lanes x, int_lanes exponent) {
    return x * fraction(-higher(-exponent, splat_int(-124)), splat_int(0));
}

/* Member by member, because GCC copies a structure in pieces shorter than a vector. */
INLINE void set_wide(Wide *to, Wide from) {
    to->mantissa = from.mantissa;
    to->exponent = from.exponent;
}

INLINE void copy_wide(Wide *to, const Wide *from) {
    to->mantissa = from->mantissa;
    to->exponent = from->exponent;
}

INLINE void clear_wides(Wide *to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i].mantissa = splat(0.0f);
        to[i].exponent = splat_int(EXPONENT_OF_ZERO);
    }
}

/* Adds x * 2^exponent. */
INLINE void add_to_wide(Wide *sum, lanes x, int_lanes exponent) {
    const int_lanes top = higher(sum->exponent, exponent);
    sum->mantissa = align_to(sum->mantissa, sum->exponent, top) + align_to(x, exponent, top);
    sum->exponent = top;
}

/* (e^r - 1) / r, for r within 0.35 of zero. */
INLINE lanes exponential_series(lanes r) {
    const lanes high = 1 / 24.0f + r * (1 / 120.0f + r * (1 / 720.0f + r * (1 / 5040.0f)));
    return 1.0f + r * (0.5f + r * (1 / 6.0f + r * high));
}

/* e^x; below e^-1e8 that is 0. */
INLINE Wide wide_exponential(lanes x) {
    const lanes held = minimum(maximum(x, splat(-1e8f)), splat(1e8f));
    const int_lanes n =
        to_integers(held * 1.44269504f + choose(MASK(held < 0.0f), splat(-0.5f), splat(0.5f)));
    const lanes rest = x - to_floats(n) * 0.693359375f + to_floats(n) * 2.12194440e-4f;
    const lanes r = minimum(splat(0.5f), maximum(splat(-0.5f), rest));
    const int_lanes none = MASK(x < -1e8f);
    const Wide wide = {keep_where(~none, 1.0f + r * exponential_series(r)),
                       choose_int(none, splat_int(EXPONENT_OF_ZERO), n)};
    return wide;
}

/* With m in [1 / sqrt 2, sqrt 2) and s = (m - 1) / (m + 1), log m = 2 (s + s^3 / 3 + ...). */
INLINE lanes logarithm(Wide x) {
    const int_lanes high = MASK(x.mantissa > 1.41421356f);
    const lanes m = choose(high, 0.5f * x.mantissa, x.mantissa);
    const lanes s = (m - 1.0f) / (m + 1.0f), z = s * s;
    const lanes series = 2.0f + z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
    const lanes result = to_floats(x.exponent - high) * 0.693147181f + s * series;
    const int_lanes minus_infinity = splat_int(-0x800000), nan_if_negative = MASK(m < 0.0f);
    return from_bits(
        choose_int(MASK(m == 0.0f), minus_infinity, to_bits(result) | nan_if_negative));
}

#endif
