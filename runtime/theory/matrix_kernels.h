/* Small dense products, on rows that are padded with zeros to whole vectors. At these sizes a
 * BLAS spends longer packing its operands than multiplying them. */
#ifndef THEORY_MATRIX_KERNELS_H
#define THEORY_MATRIX_KERNELS_H

#include "simd/shuffle.h"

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

enum { TILE_ROWS = 6, TILE_VECTORS = 2, DOT_ROWS = 2, DOT_COLUMNS = 5 };

/* The tile's sizes are constants, so that its sums stay in registers. */
#define EACH(i, count) FOR_UNROLLED (size_t i = 0; (i) < (count); (i)++)

INLINE void multiply_tile(const Product *p, size_t row, size_t column, size_t rows,
                          size_t vectors) {
    const size_t down = p->a_transposed ? 1 : p->a_stride;
    const size_t across = p->a_transposed ? p->a_stride : 1;
    const float *a = p->a + row * down, *b = p->b + column;
    lanes sums[TILE_ROWS][TILE_VECTORS];
    EACH(r, rows) EACH(v, vectors) sums[r][v] = splat(0);
    for (size_t i = 0; i < p->inner; i++, a += across, b += p->b_stride)
        EACH(r, rows) EACH(v, vectors) sums[r][v] += a[r * down] * load(b + v * LANES);
    float *c = p->c + row * p->c_stride + column;
    EACH(r, rows) EACH(v, vectors) {
        float *to = c + r * p->c_stride + v * LANES;
        store(to, p->add ? load(to) + p->scale * sums[r][v] : p->scale * sums[r][v]);
    }
}

INLINE void multiply_rows(const Product *p, size_t row, size_t rows) {
    size_t column = 0;
    for (; column + TILE_VECTORS * LANES <= p->columns; column += TILE_VECTORS * LANES)
        multiply_tile(p, row, column, rows, TILE_VECTORS);
    if (column < p->columns)
        multiply_tile(p, row, column, rows, 1);
}

/* `columns` is padded. */
VECTOR_CODE static void matrix_multiply(const Product *product) {
    const Product p = *product; /* which no store can then change */
    size_t row = 0;
    /* Two tiles of four rows keep the multipliers busier than one of six and one of two. */
    for (; p.rows - row >= TILE_ROWS && p.rows - row != 8; row += TILE_ROWS)
        multiply_rows(&p, row, TILE_ROWS);
    for (; p.rows - row >= 4; row += 4)
        multiply_rows(&p, row, 4);
    for (; row < p.rows; row++)
        multiply_rows(&p, row, 1);
}

INLINE void add_dot_tile(const Product *p, size_t row, size_t column, size_t rows, size_t columns) {
    const float *a = p->a + row * p->a_stride, *b = p->b + column * p->b_stride;
    lanes sums[DOT_ROWS][DOT_COLUMNS];
    EACH(r, rows) EACH(c, columns) sums[r][c] = splat(0);
    for (size_t i = 0; i < p->inner; i += LANES)
        EACH(c, columns) EACH(r, rows) {
            sums[r][c] += load(a + r * p->a_stride + i) * load(b + c * p->b_stride + i);
        }
    EACH(r, rows) EACH(c, columns) {
        p->c[(row + r) * p->c_stride + column + c] += p->scale * sum_lanes(sums[r][c]);
    }
}

INLINE void add_dot_rows(const Product *p, size_t row, size_t rows) {
    size_t column = 0;
    for (; column + DOT_COLUMNS <= p->columns; column += DOT_COLUMNS)
        add_dot_tile(p, row, column, rows, DOT_COLUMNS);
    for (; column < p->columns; column++)
        add_dot_tile(p, row, column, rows, 1);
}

/* Always adds. b is stored as [columns][inner], and `inner` is padded. */
VECTOR_CODE static void matrix_add_dots(const Product *product) {
    const Product p = *product;
    size_t row = 0;
    for (; row + DOT_ROWS <= p.rows; row += DOT_ROWS)
        add_dot_rows(&p, row, DOT_ROWS);
    if (row < p.rows)
        add_dot_rows(&p, row, 1);
}

VECTOR_CODE static void scale(float *to, float factor, const float *from, size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(to + i, factor * load(from + i));
}

#endif
