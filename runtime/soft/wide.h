/* Wide numbers: floats with a 32-bit exponent of their own. */
#ifndef SOFT_WIDE_H
#define SOFT_WIDE_H

#include "soft/lanes.h"

/* mantissa * 2^exponent, where the mantissa is 0 or about 1 in size. */
typedef struct {
    lanes mantissa;
    int_lanes exponent;
} Wide;

/* Below that of any other number, with room to add two and subtract a third. */
#define EXPONENT_OF_ZERO (-(1 << 29))

INLINE int_lanes positive_part(int_lanes x) {
    return x & ~is_negative(x);
}

/* 2^n for n up to 127; 0 where that is too small for a float. */
INLINE lanes power_of_two(int_lanes n) {
    return from_bits(positive_part(n + 127) << 23);
}

/* x * 2^exponent. */
INLINE Wide widen(lanes x, int_lanes exponent) {
    const int_lanes shift = 127 - (to_bits(x) >> 23 & 255);
    const int_lanes zero = is_zero(to_bits(x)) | is_negative(exponent - EXPONENT_OF_ZERO / 2);
    const Wide wide = {x * choose(zero, splat(0.0f), power_of_two(shift)),
                       choose_int(zero, splat_int(EXPONENT_OF_ZERO), exponent - shift)};
    return wide;
}

/* Stops short of infinity, which would turn into NaN on its way through a softmax. */
INLINE lanes narrow(Wide x) {
    return x.mantissa * power_of_two(124 - positive_part(124 - x.exponent));
}

/* With m in [1 / sqrt 2, sqrt 2) and s = (m - 1) / (m + 1), log m = 2 (s + s^3 / 3 + ...). */
INLINE lanes logarithm(Wide x) {
    const int_lanes high = is_negative(to_bits(1.41421356f - x.mantissa));
    const lanes m = choose(high, 0.5f * x.mantissa, x.mantissa);
    const lanes s = (m - 1.0f) / (m + 1.0f), z = s * s;
    const lanes series = 2.0f + z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
    const lanes result = TO_FLOAT(x.exponent - high) * 0.693147181f + s * series;
    const int_lanes minus_infinity = splat_int(-0x800000),
                    nan_if_negative = is_negative(to_bits(m));
    return from_bits(
        choose_int(is_zero(to_bits(m)), minus_infinity, to_bits(result) | nan_if_negative));
}

#endif
