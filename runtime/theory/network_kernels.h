/* Learned predicates. A tensor network is sigmoid(u . tanh(v W v + V v + b)), where v is the
 * arguments side by side. A perceptron drops W, and may have more layers.
 *
 * Nothing here forms v. With W symmetric and cut into blocks by argument, the first layer is
 *
 *     b  +  sum over i of (x_i W_ii + V_i) . x_i  +  2 sum over i < j of (x_i W_ij) . x_j
 *
 * and all but the last dot product is found once for each row, not once for each tuple. */
#ifndef THEORY_NETWORK_KERNELS_H
#define THEORY_NETWORK_KERNELS_H

#include "simd/functions.h"
#include "theory/matrix_kernels.h"
#include "theory/table.h"

enum { GRID_BLOCK_LINES = 12 };

static bool is_tensor(const Table *table) {
    return table->symbol->grounding == LTLFC_TENSOR;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

INLINE float sum_row(const float *row, size_t span) {
    lanes sum = splat(0);
    for (size_t c = 0; c < span; c += LANES)
        sum += load(row + c);
    return sum_lanes(sum);
}

static float *hidden_at(const Table *table, uint32_t layer, size_t line) {
    return table->network.hidden[layer] + line * table->symbol->layers[layer] * table->network.span;
}

static size_t cells_in_line(const Table *table, size_t line) {
    return smaller(table->network.length, table->cells - line * table->network.length);
}

/* Once for each row of each argument. */

INLINE void project(Table *table, uint32_t i) {
    const Network *net = &table->network;
    const Operand *x = &table->operands[i];
    const float *weights = table->weights->values, *linear = weights + table->at->linear[i];
    size_t k = table->symbol->layers[0], n = x->stride;
    for (uint32_t j = i; is_tensor(table) && j < table->symbol->arity; j++) {
        size_t columns = k * table->operands[j].stride;
        matrix_multiply(&(Product){x->count, columns, x->width, x->vectors,
                                   weights + table->at->pairs[i][j], net->projections[i][j], n,
                                   columns, columns, .scale = 1});
    }
    const float *square = net->projections[i][i];
    for (size_t row = 0; row < x->count; row++) {
        for (size_t s = 0; s < k; s++) {
            lanes sum = splat(0);
            for (size_t d = 0; d < n; d += LANES) {
                lanes form = load(linear + s * n + d);
                if (square)
                    form += load(square + (row * k + s) * n + d);
                sum += form * load(x->vectors + row * n + d);
            }
            net->own[i][s * padded(x->count) + row] = sum_lanes(sum);
        }
    }
}

/* The gradient of x_i W_ij is in `projections`. */
INLINE void add_block_gradient(Table *table, uint32_t i, uint32_t j, const float *projections) {
    const Operand *x = &table->operands[i];
    size_t columns = table->symbol->layers[0] * table->operands[j].stride;
    matrix_multiply(&(Product){x->width, columns, x->count, x->vectors, projections,
                               table->weights->gradient + table->at->pairs[i][j], x->stride,
                               columns, columns, .scale = 1, .a_transposed = true, .add = true});
    if (i != j && x->gradients)
        matrix_add_dots(&(Product){x->count, x->width, columns, projections,
                                   table->weights->values + table->at->pairs[i][j], x->gradients,
                                   columns, columns, x->stride, .scale = 2});
}

INLINE void project_backward(Table *table, uint32_t i) {
    const Operand *x = &table->operands[i];
    const float *linear = table->weights->values + table->at->linear[i];
    const float *own = table->network.own[i];
    float *square = table->network.projections[i][i];
    size_t k = table->symbol->layers[0], n = x->stride, down = padded(x->count);
    matrix_multiply(&(Product){k, n, x->count, own, x->vectors,
                               table->weights->gradient + table->at->linear[i], down, n, n,
                               .scale = 1, .add = true});
    if (x->gradients)
        matrix_multiply(&(Product){x->count, n, k, own, linear, x->gradients, down, n, n,
                                   .scale = 1, .a_transposed = true, .add = true});
    if (!square)
        return;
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
    add_block_gradient(table, i, i, square);
}

/* The first layer on a grid, where the dot products of all pairs are one matrix product. */

INLINE void grid_line(Table *table, size_t line) {
    const Network *net = &table->network;
    const Operand *y = &table->operands[1];
    const float *bias = table->weights->values + table->at->bias[0];
    size_t k = table->symbol->layers[0], span = net->span;
    float *z = hidden_at(table, 0, line);
    if (is_tensor(table))
        matrix_multiply(&(Product){k, span, y->width, net->projections[0][1] + line * k * y->stride,
                                   net->transposed, z, y->stride, span, span, .scale = 2});
    else
        memset(z, 0, k * span * sizeof *z);
    for (size_t s = 0; s < k; s++) {
        float shared = bias[s] + net->own[0][s * padded(net->lines) + line];
        const float *own = net->own[1] + s * span;
        for (size_t c = 0; c < span; c += LANES)
            store(z + s * span + c,
                  hyperbolic_tangent(load(z + s * span + c) + load(own + c) + shared));
    }
}

INLINE void grid_backward(Table *table) {
    const Network *net = &table->network;
    const Operand *y = &table->operands[1];
    float *bias = table->weights->gradient + table->at->bias[0];
    size_t k = table->symbol->layers[0], span = net->span, n = y->stride;
    for (size_t line = 0; line < net->lines; line++) {
        const float *z = hidden_at(table, 0, line);
        add_scaled(net->own[1], 1, z, k * span);
        for (size_t s = 0; s < k; s++)
            bias[s] += net->own[0][s * padded(net->lines) + line] = sum_row(z + s * span, span);
    }
    for (size_t line = 0; is_tensor(table) && line < net->lines; line += GRID_BLOCK_LINES) {
        size_t rows = smaller(GRID_BLOCK_LINES, net->lines - line) * k;
        const float *z = hidden_at(table, 0, line);
        float *projections = net->projections[0][1] + line * k * n;
        if (y->gradients)
            matrix_multiply(&(Product){y->count, n, rows, z, projections, y->gradients, span, n, n,
                                       .scale = 2, .a_transposed = true, .add = true});
        matrix_multiply(
            &(Product){rows, n, y->count, z, y->vectors, projections, span, n, n, .scale = 1});
    }
    if (is_tensor(table))
        add_block_gradient(table, 0, 1, net->projections[0][1]);
}

/* The first layer on any list of tuples. */

INLINE void listed_line(Table *table, size_t line) {
    const Network *net = &table->network;
    const Operand *x = table->operands;
    const float *bias = table->weights->values + table->at->bias[0];
    uint32_t arity = table->symbol->arity;
    size_t k = table->symbol->layers[0], span = net->span, count = cells_in_line(table, line);
    const uint32_t *rows = table->rows + line * net->length * arity;
    float *z = hidden_at(table, 0, line);
    for (size_t s = 0; s < k; s++, z += span) {
        for (size_t c = 0; c < span; c += LANES)
            store(z + c, splat(bias[s]));
        for (uint32_t i = 0; i < arity; i++) {
            const float *own = net->own[i] + s * padded(x[i].count);
            for (size_t c = 0; c < count; c++)
                z[c] += own[rows[c * arity + i]];
            for (uint32_t j = i + 1; is_tensor(table) && j < arity; j++) {
                size_t n = x[j].stride;
                for (size_t c = 0; c < count; c++)
                    z[c] += 2 * dot(net->projections[i][j] + (rows[c * arity + i] * k + s) * n,
                                    x[j].vectors + rows[c * arity + j] * n, n);
            }
        }
    }
    z = hidden_at(table, 0, line);
    for (size_t c = 0; c < k * span; c += LANES)
        store(z + c, hyperbolic_tangent(load(z + c)));
}

INLINE void listed_pair_backward(Table *table, uint32_t i, uint32_t j) {
    const Network *net = &table->network;
    const Operand *y = &table->operands[j];
    size_t k = table->symbol->layers[0], n = y->stride;
    memset(net->projection_gradient, 0, table->operands[i].count * k * n * sizeof(float));
    for (size_t cell = 0; cell < table->cells; cell++) {
        const uint32_t *rows = table->rows + cell * table->symbol->arity;
        const float *z = hidden_at(table, 0, cell / net->length) + cell % net->length;
        for (size_t s = 0, at = rows[i] * k * n; s < k; s++, at += n) {
            float gradient = z[s * net->span];
            add_scaled(net->projection_gradient + at, gradient, y->vectors + rows[j] * n, n);
            if (y->gradients)
                add_scaled(y->gradients + rows[j] * n, 2 * gradient, net->projections[i][j] + at,
                           n);
        }
    }
    add_block_gradient(table, i, j, net->projection_gradient);
}

INLINE void listed_backward(Table *table) {
    const Network *net = &table->network;
    uint32_t arity = table->symbol->arity;
    for (size_t line = 0; line < net->lines; line++) {
        const uint32_t *rows = table->rows + line * net->length * arity;
        const float *z = hidden_at(table, 0, line);
        size_t count = cells_in_line(table, line);
        for (size_t s = 0; s < table->symbol->layers[0]; s++, z += net->span) {
            table->weights->gradient[table->at->bias[0] + s] += sum_row(z, net->span);
            for (uint32_t i = 0; i < arity; i++) {
                float *own = net->own[i] + s * padded(table->operands[i].count);
                for (size_t c = 0; c < count; c++)
                    own[rows[c * arity + i]] += z[c];
            }
        }
    }
    for (uint32_t i = 0; is_tensor(table) && i < arity; i++)
        for (uint32_t j = i + 1; j < arity; j++)
            listed_pair_backward(table, i, j);
}

/* The layers above the first. The last has one unit, and leaves a line of truths. */

INLINE void upper_layers(Table *table, size_t line) {
    const ltlfc_symbol *symbol = table->symbol;
    const Network *net = &table->network;
    const float *weights = table->weights->values;
    for (uint32_t layer = 1; layer <= symbol->layer_count; layer++) {
        bool last = layer == symbol->layer_count;
        size_t units = last ? 1 : symbol->layers[layer], inputs = symbol->layers[layer - 1];
        size_t span = net->span;
        float *z = last ? net->line : hidden_at(table, layer, line);
        matrix_multiply(&(Product){units, span, inputs, weights + table->at->dense[layer],
                                   hidden_at(table, layer - 1, line), z, padded(inputs), span, span,
                                   .scale = 1});
        for (size_t s = 0; s < units; s++, z += span) {
            float bias = is_tensor(table) ? 0 : weights[table->at->bias[layer] + s];
            for (size_t c = 0; c < span; c += LANES)
                store(z + c,
                      last ? logistic(bias + load(z + c)) : hyperbolic_tangent(load(z + c) + bias));
        }
    }
    memcpy(table->results + line * net->length, net->line,
           cells_in_line(table, line) * sizeof(float));
}

/* Leaves in each hidden layer the gradient from before its tanh, and zeros past the line's end. */
INLINE void upper_layers_backward(Table *table, size_t line) {
    const ltlfc_symbol *symbol = table->symbol;
    const Network *net = &table->network;
    const Weights *weights = table->weights;
    size_t span = net->span, count = cells_in_line(table, line), units = 1;
    const float *truth = table->results + line * net->length;
    const float *gradient = table->result_gradients + line * net->length;
    float *z = net->line;
    for (size_t c = 0; c < span; c++)
        z[c] = c < count ? gradient[c] * truth[c] * (1 - truth[c]) : 0;
    for (uint32_t layer = symbol->layer_count; layer > 0; layer--) {
        size_t inputs = symbol->layers[layer - 1], at = table->at->dense[layer];
        float *h = hidden_at(table, layer - 1, line);
        for (size_t s = 0; !is_tensor(table) && s < units; s++)
            weights->gradient[table->at->bias[layer] + s] += sum_row(z + s * span, span);
        matrix_add_dots(&(Product){units, inputs, span, z, h, weights->gradient + at, span, span,
                                   padded(inputs), .scale = 1});
        matrix_multiply(&(Product){inputs, span, units, weights->values + at, z, net->below,
                                   padded(inputs), span, span, .scale = 1, .a_transposed = true});
        for (size_t c = 0; c < inputs * span; c += LANES)
            store(h + c, load(net->below + c) * (1 - load(h + c) * load(h + c)));
        z = h;
        units = inputs;
    }
}

VECTOR_CODE static void forward(Table *table) {
    const Network *net = &table->network;
    const Operand *y = &table->operands[1];
    for (uint32_t i = 0; i < table->symbol->arity; i++)
        project(table, i);
    for (size_t row = 0; net->grid && is_tensor(table) && row < y->count; row++)
        for (size_t d = 0; d < y->width; d++)
            net->transposed[d * net->span + row] = y->vectors[row * y->stride + d];
    for (size_t line = 0; line < net->lines; line++) {
        if (net->grid)
            grid_line(table, line);
        else
            listed_line(table, line);
        upper_layers(table, line);
    }
}

VECTOR_CODE static void backward(Table *table) {
    const Network *net = &table->network;
    const ltlfc_symbol *symbol = table->symbol;
    for (size_t line = 0; line < net->lines; line++)
        upper_layers_backward(table, line);
    for (uint32_t i = 0; i < symbol->arity; i++)
        memset(net->own[i], 0,
               symbol->layers[0] * padded(table->operands[i].count) * sizeof(float));
    if (net->grid)
        grid_backward(table);
    else
        listed_backward(table);
    for (uint32_t i = 0; i < symbol->arity; i++)
        project_backward(table, i);
}

const TableKernels SIMD_NAME(table_kernels) = {forward, backward, matrix_multiply, matrix_add_dots,
                                               matrix_scale};

#endif
