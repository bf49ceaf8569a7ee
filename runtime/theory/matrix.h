/* Small dense products, on rows that are padded with zeros to whole vectors. At these sizes a
 * BLAS spends longer packing its operands than multiplying them. */
#ifndef THEORY_MATRIX_H
#define THEORY_MATRIX_H

#include "soft/lanes.h"

static inline size_t padded(size_t width) {
    return (width + 7) / 8 * 8;
}

INLINE lanes load(const float *from) {
    lanes x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void store(float *to, lanes x) {
    memcpy(to, &x, sizeof x);
}

INLINE float sum_lanes(lanes x) {
#if LANES == 8
    x += __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3);
    x += __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5);
    return x[0] + x[1];
#else
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += LANE(x, lane);
    return sum;
#endif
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

/* Defines the function `name` as the INLINE function `body`, with AVX2 and FMA where they exist. */
#if LANES == 8 && !defined(LTLFC_BASELINE)
#define DISPATCHED(name, body, Type, operand)                                   \
    __attribute__((target("avx2,fma"))) static void name##_avx2(Type operand) { \
        body(operand);                                                          \
    }                                                                           \
    void name(Type operand) {                                                   \
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))    \
            name##_avx2(operand);                                               \
        else                                                                    \
            body(operand);                                                      \
    }
#else
#define DISPATCHED(name, body, Type, operand) \
    void name(Type operand) {                 \
        body(operand);                        \
    }
#endif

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

/* `columns` is padded. */
void matrix_multiply(const Product *product);
/* Always adds. b is stored as [columns][inner], and `inner` is padded. */
void matrix_add_dots(const Product *product);
/* c = scale * b, for one row of padded `columns`. */
void matrix_scale(const Product *product);

#endif
