/* What a generated layer's routines call, beside arithmetic. */
#ifndef SOFT_ROUTINES_H
#define SOFT_ROUTINES_H

#include "soft/wide.h"

INLINE lanes if_at_most(lanes a, lanes b, lanes then, lanes otherwise) {
    return choose(MASK(a > b), otherwise, then);
}

INLINE void normalise(Wide *q, size_t count) {
    for (size_t i = 0; i < count; i++)
        set_wide(&q[i], widen(q[i].mantissa, q[i].exponent));
}

/* From the gradient of a number with that exponent to the gradient of its mantissa. */
INLINE lanes by_mantissa(const Wide *d, int_lanes exponent) {
    return narrow(d->mantissa, d->exponent + exponent);
}

/* The reverse, where d's mantissas are the gradients of q's. */
INLINE void mirror_exponents(Wide *d, const Wide *q, size_t count) {
    for (size_t i = 0; i < count; i++)
        d[i].exponent = -q[i].exponent;
}

#endif
