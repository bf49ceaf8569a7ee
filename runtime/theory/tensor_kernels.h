/* A tensor network is sigmoid(u . tanh(v W v + V v + b)), where v is the
 * arguments side by side.
 *
 * Nothing here forms v. With W symmetric and cut into blocks by argument, the first layer is
 *
 *     b  +  sum over i of (x_i W_ii + V_i) . x_i  +  2 sum over i < j of (x_i W_ij) . x_j
 *
 * and all but the last dot product is found once for each row, not once for each tuple. */
#ifndef THEORY_TENSOR_KERNELS_H
#define THEORY_TENSOR_KERNELS_H

#include "base/compare.h"
#include "simd/functions.h"
#include "theory/matrix_kernels.h"
#include "theory/tensor_pass.h"

enum { GRID_BLOCK_LINES = 12 };

INLINE float sum_row(const float *row, size_t span) {
    lanes sum = splat(0);
    for (size_t c = 0; c < span; c += LANES)
        sum += load(row + c);
    return sum_lanes(sum);
}

static float *hidden_at(const TensorPass *pass, size_t line) {
    return pass->hidden + line * pass->slices * pass->span;
}

static size_t cells_in_line(const TensorPass *pass, size_t line) {
    return smaller(pass->length, pass->cells - line * pass->length);
}

/* Once for each row of each argument. */

INLINE void project(const TensorPass *pass, uint32_t i) {
    const Operand *x = &pass->operands[i];
    const float *weights = pass->weights, *linear = weights + pass->at->linear[i];
    size_t k = pass->slices, n = x->stride;
    for (uint32_t j = i; j < pass->arity; j++) {
        size_t columns = k * pass->operands[j].stride;
        matrix_multiply(&(Product){x->count, columns, x->width, x->vectors,
                                   weights + pass->at->pairs[i][j], pass->projections[i][j], n,
                                   columns, columns, .scale = 1});
    }
    const float *square = pass->projections[i][i];
    for (size_t row = 0; row < x->count; row++) {
        for (size_t s = 0; s < k; s++) {
            lanes sum = splat(0);
            for (size_t d = 0; d < n; d += LANES) {
                lanes form = load(linear + s * n + d) + load(square + (row * k + s) * n + d);
                sum += form * load(x->vectors + row * n + d);
            }
            pass->own[i][s * padded(x->count) + row] = sum_lanes(sum);
        }
    }
}

/* The gradient of x_i W_ij is in `projections`. */
INLINE void add_block_gradient(const TensorPass *pass, uint32_t i, uint32_t j,
                               const float *projections) {
    const Operand *x = &pass->operands[i];
    size_t columns = pass->slices * pass->operands[j].stride;
    matrix_multiply(&(Product){x->width, columns, x->count, x->vectors, projections,
                               pass->gradient + pass->at->pairs[i][j], x->stride, columns, columns,
                               .scale = 1, .a_transposed = true, .add = true});
    if (i != j && x->gradients)
        matrix_add_dots(&(Product){x->count, x->width, columns, projections,
                                   pass->weights + pass->at->pairs[i][j], x->gradients, columns,
                                   columns, x->stride, .scale = 2});
}

INLINE void project_backward(const TensorPass *pass, uint32_t i) {
    const Operand *x = &pass->operands[i];
    const float *linear = pass->weights + pass->at->linear[i];
    const float *own = pass->own[i];
    float *square = pass->projections[i][i];
    size_t k = pass->slices, n = x->stride, down = padded(x->count);
    matrix_multiply(&(Product){k, n, x->count, own, x->vectors,
                               pass->gradient + pass->at->linear[i], down, n, n, .scale = 1,
                               .add = true});
    if (x->gradients)
        matrix_multiply(&(Product){x->count, n, k, own, linear, x->gradients, down, n, n,
                                   .scale = 1, .a_transposed = true, .add = true});
    for (size_t row = 0; row < x->count; row++) {
        for (size_t d = 0; d < n; d += LANES) {
            lanes vector = load(x->vectors + row * n + d), sum = splat(0);
            for (size_t s = 0; s < k; s++) {
                float *at = square + (row * k + s) * n + d;
                sum += own[s * down + row] * load(at);
                store(at, own[s * down + row] * vector);
            }
            if (x->gradients)
                store(x->gradients + row * n + d, load(x->gradients + row * n + d) + 2 * sum);
        }
    }
    add_block_gradient(pass, i, i, square);
}

/* The first layer on a grid, where the dot products of all pairs are one matrix product. */

INLINE void grid_line(const TensorPass *pass, size_t line) {
    const Operand *y = &pass->operands[1];
    const float *bias = pass->weights + pass->at->bias;
    size_t k = pass->slices, span = pass->span;
    float *z = hidden_at(pass, line);
    matrix_multiply(&(Product){k, span, y->width, pass->projections[0][1] + line * k * y->stride,
                               pass->transposed, z, y->stride, span, span, .scale = 2});
    for (size_t s = 0; s < k; s++) {
        float shared = bias[s] + pass->own[0][s * padded(pass->lines) + line];
        const float *own = pass->own[1] + s * span;
        for (size_t c = 0; c < span; c += LANES)
            store(z + s * span + c,
                  hyperbolic_tangent(load(z + s * span + c) + load(own + c) + shared));
    }
}

INLINE void grid_backward(const TensorPass *pass) {
    const Operand *y = &pass->operands[1];
    float *bias = pass->gradient + pass->at->bias;
    size_t k = pass->slices, span = pass->span, n = y->stride;
    for (size_t line = 0; line < pass->lines; line++) {
        const float *z = hidden_at(pass, line);
        add_scaled(pass->own[1], 1, z, k * span);
        for (size_t s = 0; s < k; s++)
            bias[s] += pass->own[0][s * padded(pass->lines) + line] = sum_row(z + s * span, span);
    }
    for (size_t line = 0; line < pass->lines; line += GRID_BLOCK_LINES) {
        size_t rows = smaller(GRID_BLOCK_LINES, pass->lines - line) * k;
        const float *z = hidden_at(pass, line);
        float *projections = pass->projections[0][1] + line * k * n;
        if (y->gradients)
            matrix_multiply(&(Product){y->count, n, rows, z, projections, y->gradients, span, n, n,
                                       .scale = 2, .a_transposed = true, .add = true});
        matrix_multiply(
            &(Product){rows, n, y->count, z, y->vectors, projections, span, n, n, .scale = 1});
    }
    add_block_gradient(pass, 0, 1, pass->projections[0][1]);
}

/* The first layer on any list of tuples. */

INLINE void listed_line(const TensorPass *pass, size_t line) {
    const Operand *x = pass->operands;
    const float *bias = pass->weights + pass->at->bias;
    uint32_t arity = pass->arity;
    size_t k = pass->slices, span = pass->span, count = cells_in_line(pass, line);
    const uint32_t *rows = pass->rows + line * pass->length * arity;
    float *z = hidden_at(pass, line);
    for (size_t s = 0; s < k; s++, z += span) {
        for (size_t c = 0; c < span; c += LANES)
            store(z + c, splat(bias[s]));
        for (uint32_t i = 0; i < arity; i++) {
            const float *own = pass->own[i] + s * padded(x[i].count);
            for (size_t c = 0; c < count; c++)
                z[c] += own[rows[c * arity + i]];
            for (uint32_t j = i + 1; j < arity; j++) {
                size_t n = x[j].stride;
                for (size_t c = 0; c < count; c++)
                    z[c] += 2 * dot(pass->projections[i][j] + (rows[c * arity + i] * k + s) * n,
                                    x[j].vectors + rows[c * arity + j] * n, n);
            }
        }
    }
    z = hidden_at(pass, line);
    for (size_t c = 0; c < k * span; c += LANES)
        store(z + c, hyperbolic_tangent(load(z + c)));
}

INLINE void listed_pair_backward(const TensorPass *pass, uint32_t i, uint32_t j) {
    const Operand *y = &pass->operands[j];
    size_t k = pass->slices, n = y->stride;
    memset(pass->projection_gradient, 0, pass->operands[i].count * k * n * sizeof(float));
    for (size_t cell = 0; cell < pass->cells; cell++) {
        const uint32_t *rows = pass->rows + cell * pass->arity;
        const float *z = hidden_at(pass, cell / pass->length) + cell % pass->length;
        for (size_t s = 0, at = rows[i] * k * n; s < k; s++, at += n) {
            float gradient = z[s * pass->span];
            add_scaled(pass->projection_gradient + at, gradient, y->vectors + rows[j] * n, n);
            if (y->gradients)
                add_scaled(y->gradients + rows[j] * n, 2 * gradient, pass->projections[i][j] + at,
                           n);
        }
    }
    add_block_gradient(pass, i, j, pass->projection_gradient);
}

INLINE void listed_backward(const TensorPass *pass) {
    uint32_t arity = pass->arity;
    for (size_t line = 0; line < pass->lines; line++) {
        const uint32_t *rows = pass->rows + line * pass->length * arity;
        const float *z = hidden_at(pass, line);
        size_t count = cells_in_line(pass, line);
        for (size_t s = 0; s < pass->slices; s++, z += pass->span) {
            pass->gradient[pass->at->bias + s] += sum_row(z, pass->span);
            for (uint32_t i = 0; i < arity; i++) {
                float *own = pass->own[i] + s * padded(pass->operands[i].count);
                for (size_t c = 0; c < count; c++)
                    own[rows[c * arity + i]] += z[c];
            }
        }
    }
    for (uint32_t i = 0; i < arity; i++)
        for (uint32_t j = i + 1; j < arity; j++)
            listed_pair_backward(pass, i, j);
}

/* The output: one unit over the slices. */

INLINE void output_line(const TensorPass *pass, size_t line) {
    const float *u = pass->weights + pass->at->output, *h = hidden_at(pass, line);
    for (size_t c = 0; c < pass->span; c += LANES) {
        lanes sum = splat(0);
        for (size_t s = 0; s < pass->slices; s++)
            sum += u[s] * load(h + s * pass->span + c);
        store(pass->truths + line * pass->span + c, logistic(sum));
    }
}

/* Leaves in the hidden layer the gradient from before its tanh, and zeros past the line's end. */
INLINE void output_line_backward(const TensorPass *pass, size_t line) {
    const float *truths = pass->truths + line * pass->span,
                *gradients = pass->gradients + line * pass->span;
    float *h = hidden_at(pass, line);
    for (size_t s = 0; s < pass->slices; s++, h += pass->span) {
        const float u = pass->weights[pass->at->output + s];
        lanes sum = splat(0);
        for (size_t c = 0; c < pass->span; c += LANES) {
            lanes truth = load(truths + c), unit = load(h + c),
                  gradient = load(gradients + c) * truth * (1 - truth);
            sum += gradient * unit;
            store(h + c, u * gradient * (1 - unit * unit));
        }
        pass->gradient[pass->at->output + s] += sum_lanes(sum);
    }
}

VECTOR_CODE static void forward(const TensorPass *pass) {
    const Operand *y = &pass->operands[1];
    for (uint32_t i = 0; i < pass->arity; i++)
        project(pass, i);
    for (size_t row = 0; pass->grid && row < y->count; row++)
        for (size_t d = 0; d < y->width; d++)
            pass->transposed[d * pass->span + row] = y->vectors[row * y->stride + d];
    for (size_t line = 0; line < pass->lines; line++) {
        if (pass->grid)
            grid_line(pass, line);
        else
            listed_line(pass, line);
        output_line(pass, line);
    }
}

VECTOR_CODE static void backward(const TensorPass *pass) {
    for (size_t line = 0; line < pass->lines; line++)
        output_line_backward(pass, line);
    for (uint32_t i = 0; i < pass->arity; i++)
        memset(pass->own[i], 0, pass->slices * padded(pass->operands[i].count) * sizeof(float));
    if (pass->grid)
        grid_backward(pass);
    else
        listed_backward(pass);
    for (uint32_t i = 0; i < pass->arity; i++)
        project_backward(pass, i);
}

const TheoryKernels SIMD_NAME(theory_kernels) = {forward, backward, scale};

#endif
