/* What a generated layer's routines call, beside arithmetic. */
#ifndef SOFT_ROUTINES_H
#define SOFT_ROUTINES_H

#include "soft/wide.h"

INLINE lanes if_at_most(lanes a, lanes b, lanes then, lanes otherwise) {
    return choose(MASK(a > b), otherwise, then);
}

/* An exponent in the form that is quickest to shift by. A float holds it exactly up to 2^24. */
#if SIMD_SET == SIMD_AVX512
typedef lanes Scale;

INLINE Scale to_scale(int_lanes exponent) {
    return to_floats(exponent);
}

INLINE int_lanes from_scale(Scale scale) {
    return to_integers(scale);
}

INLINE Scale larger(Scale a, Scale b) {
    return maximum(a, b);
}

/* x * 2^(from - to). */
INLINE lanes shifted(lanes x, Scale from, Scale to) {
    return times_power_of_two(x, from - to);
}
#else
typedef int_lanes Scale;

INLINE Scale to_scale(int_lanes exponent) {
    return exponent;
}

INLINE int_lanes from_scale(Scale scale) {
    return scale;
}

INLINE Scale larger(Scale a, Scale b) {
    return higher(a, b);
}

INLINE lanes shifted(lanes x, Scale from, Scale to) {
    return x * fraction(from, to);
}
#endif

INLINE Scale scale_of(const Wide *x) {
    return to_scale(x->exponent);
}

INLINE Scale scale_of_zero(void) {
    return to_scale(splat_int(EXPONENT_OF_ZERO));
}

INLINE Scale unless_shut(Scale scale, lanes guard) {
    return (Scale)choose_int(MASK(guard > 0.0f), (int_lanes)scale, (int_lanes)scale_of_zero());
}

/* The two halves of widen, for an x that is not negative, and is 0 only at the scale of zero. */
INLINE lanes mantissa_of(lanes x) {
    return x * from_bits(0x7f000000 - (to_bits(x) & 0x7f800000));
}

INLINE int_lanes exponent_of(lanes x, Scale scale) {
    return from_scale(scale) + (to_bits(x) >> 23) - 127;
}

#endif
