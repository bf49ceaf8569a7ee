/* Floats of 8 or 16 bits, as NumPy and PyTorch save them. */
#ifndef BASE_SHORT_FLOAT_H
#define BASE_SHORT_FLOAT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int exponent_bits, fraction_bits;
    bool finite; /* whether it has no infinities, and keeps only all ones for NaN */
} ShortFloat;

#define FLOAT16 ((ShortFloat){5, 10, false})

static inline double short_float_value(ShortFloat format, uint32_t bits) {
    const uint32_t one = 1u << format.fraction_bits, top = (1u << format.exponent_bits) - 1;
    const uint32_t fraction = bits % one, exponent = bits / one & top;
    double size = ldexp(exponent ? one + fraction : 2 * fraction,
                        (int)exponent - (int)top / 2 - format.fraction_bits);
    if (exponent == top && (!format.finite || fraction == one - 1))
        size = fraction ? NAN : INFINITY;
    return bits / one > top ? -size : size;
}

#endif
