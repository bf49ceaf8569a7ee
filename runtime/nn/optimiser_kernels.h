/* Part of a Backend: the optimisers' arithmetic. */
#ifndef NN_OPTIMISER_KERNELS_H
#define NN_OPTIMISER_KERNELS_H

#include "nn/backend.h"
#include "simd/functions.h"

/* The moments of a parameter that has stopped learning decay for ever. They are cut off here,
 * before they become subnormal numbers, which are slow. */
#define NEGLIGIBLE_MOMENT 1e-30f

/* The first `count` lanes, and zeros. */
INLINE lanes load_some(const float *from, size_t count) {
    if (count == LANES)
        return load(from);
    lanes v = splat(0);
    for (size_t i = 0; i < count; i++)
        v[i] = from[i];
    return v;
}

INLINE void store_some(float *to, size_t count, lanes v) {
    if (count == LANES)
        store(to, v);
    else
        for (size_t i = 0; i < count; i++)
            to[i] = v[i];
}

INLINE lanes update_moment(float *moments, size_t count, float decay, lanes news) {
    lanes next = splat(decay) * load_some(moments, count) + splat(1 - decay) * news;
    next = keep_where(~MASK(maximum(next, -next) < splat(NEGLIGIBLE_MOMENT)), next);
    store_some(moments, count, next);
    return next;
}

INLINE void descend_vector(const Descent *d, size_t at, size_t count) {
    lanes gradient = load_some(d->gradient + at, count), direction = gradient;
    if (d->first)
        direction = update_moment(d->first + at, count, d->first_decay, gradient);
    lanes second = update_moment(d->second + at, count, d->second_decay, gradient * gradient);
    lanes divisor = square_root(second + splat(d->inner_epsilon)) + splat(d->outer_epsilon);
    store_some(d->parameters + at, count,
               load_some(d->parameters + at, count) * splat(1 - d->shrink) -
                   splat(d->rate) * direction / divisor);
}

VECTOR_CODE static void descend(Descent descent, size_t count) {
    size_t whole = count - count % LANES;
    for (size_t at = 0; at < whole; at += LANES)
        descend_vector(&descent, at, LANES);
    descend_vector(&descent, whole, count - whole);
}

VECTOR_CODE static void collect(float *total, float *part, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        store(total + i, load(total + i) + load(part + i));
        store(part + i, splat(0));
    }
    for (; i < count; i++) {
        total[i] += part[i];
        part[i] = 0;
    }
}

#endif
