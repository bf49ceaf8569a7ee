/* Small dense products, on rows that are padded with zeros to whole vectors. At these sizes a
 * BLAS spends longer packing its operands than multiplying them. */
#ifndef THEORY_MATRIX_H
#define THEORY_MATRIX_H

#include "simd/shuffle.h"

static inline size_t padded(size_t width) {
    return (width + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
}

/* `count` is padded, here and below. */
INLINE float dot(const float *a, const float *b, size_t count) {
    lanes sum = splat(0);
    for (size_t i = 0; i < count; i += LANES)
        sum += load(a + i) * load(b + i);
    return sum_lanes(sum);
}

INLINE void add_scaled(float *to, float scale, const float *from, size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(to + i, load(to + i) + scale * load(from + i));
}

/* c[rows][columns] = scale * a[rows][inner] b[inner][columns]. Each stride is the distance between
 * the rows of a matrix as it is stored. */
typedef struct {
    size_t rows, columns, inner;
    const float *a, *b;
    float *c;
    size_t a_stride, b_stride, c_stride;
    float scale;
    bool a_transposed; /* a is stored as [inner][rows] */
    bool add;          /* to what c holds */
} Product;

#endif
