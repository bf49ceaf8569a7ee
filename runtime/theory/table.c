/* Tables, and the groundings that are not networks. */
#include "theory/table.h"

#include "theory/matrix.h"

#include <math.h>

void *pool_take(Pool *pool, size_t count, size_t size) {
    void *block =
        pool->failed ? NULL : allocate_large(count + 1, size, "the ground atoms", pool->error);
    pool->failed = !block;
    VEC_PUSH(pool->blocks, block);
    return block;
}

void pool_free(Pool *pool) {
    for (size_t i = 0; i < pool->blocks.count; i++)
        free(pool->blocks.items[i]);
    free(pool->blocks.items);
    *pool = (Pool){0};
}

static int compare_tuples(const uint32_t *a, const uint32_t *b, uint32_t arity) {
    for (uint32_t i = 0; i < arity; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

size_t find_fact(const ltlfc_symbol *predicate, const uint32_t *constants) {
    size_t low = 0, high = predicate->fact_count;
    int order = 1; /* of the fact at `high` */
    while (low < high) {
        size_t middle = (low + high) / 2;
        int here = compare_tuples(predicate->fact_constants + middle * predicate->arity, constants,
                                  predicate->arity);
        if (here < 0) {
            low = middle + 1;
        } else {
            high = middle;
            order = here;
        }
    }
    return order == 0 ? high : predicate->fact_count;
}

static uint32_t row_at(const ltlfc_table *spec, const ltlfc_argument *argument, size_t cell) {
    uint32_t row = 0;
    for (uint32_t axis = spec->axis_count; argument->strides && axis-- > 0;) {
        row += (uint32_t)(cell % spec->axes[axis]) * argument->strides[axis];
        cell /= spec->axes[axis];
    }
    return row;
}

static void list_rows(Table *table, Pool *pool) {
    const ltlfc_table *spec = table->spec;
    uint32_t arity = table->symbol->arity;
    table->rows = pool_take(pool, table->cells * arity, sizeof *table->rows);
    for (size_t cell = 0; table->rows && cell < table->cells; cell++)
        for (uint32_t i = 0; i < arity; i++)
            table->rows[cell * arity + i] = spec->listed
                                                ? table->symbol->fact_constants[cell * arity + i]
                                                : row_at(spec, &spec->arguments[i], cell);
}

enum { LISTED_LENGTH = 64, SHORTEST_GRID_LINE = 4 };

static void network_prepare(Table *table, Pool *pool) {
    Network *net = &table->network;
    const ltlfc_symbol *symbol = table->symbol;
    const Operand *x = table->operands;
    size_t k = symbol->layers[0], widest = 0;
    net->grid = symbol->arity == 2 && !table->spec->listed && x[1].count >= SHORTEST_GRID_LINE &&
                table->cells == x[0].count * x[1].count;
    net->length = net->grid                      ? x[1].count
                  : table->cells < LISTED_LENGTH ? table->cells
                                                 : LISTED_LENGTH;
    net->lines = (table->cells + net->length - 1) / net->length;
    net->span = padded(net->length);
    for (uint32_t i = 0; i < symbol->arity; i++) {
        net->own[i] = pool_take(pool, k * padded(x[i].count), sizeof(float));
        for (uint32_t j = i; symbol->grounding == LTLFC_TENSOR && j < symbol->arity; j++) {
            size_t size = x[i].count * k * x[j].stride;
            net->projections[i][j] = pool_take(pool, size, sizeof(float));
            widest = j > i && size > widest ? size : widest;
        }
    }
    net->projection_gradient = pool_take(pool, widest, sizeof(float));
    if (net->grid)
        net->transposed = pool_take(pool, x[1].width * net->span, sizeof(float));
    widest = 0;
    for (uint32_t layer = 0; layer < symbol->layer_count; layer++) {
        size_t units = symbol->layers[layer];
        net->hidden[layer] = pool_take(pool, net->lines * units * net->span, sizeof(float));
        widest = units > widest ? units : widest;
    }
    net->line = pool_take(pool, net->span, sizeof(float));
    net->below = pool_take(pool, widest * net->span, sizeof(float));
}

void table_prepare(Table *table, Pool *pool) {
    table->kernels = SIMD_BEST(&table_kernels);
    if (table->symbol->layer_count > 0)
        network_prepare(table, pool);
    if (!table->network.grid)
        list_rows(table, pool);
    for (uint32_t i = 0; table->symbol->grounding == LTLFC_AFFINE && i < table->symbol->arity; i++)
        table->images[i] = pool_take(pool, table->operands[i].count * table->stride, sizeof(float));
}

static size_t row_of(const Table *table, size_t cell, uint32_t argument) {
    return table->rows[cell * table->symbol->arity + argument];
}

/* given: the middle of its fact's interval, or false where there is no fact. */

static void given_forward(Table *table) {
    const ltlfc_symbol *predicate = table->symbol;
    for (size_t cell = 0; cell < table->cells; cell++) {
        uint32_t constants[LTLFC_MAX_ARITY];
        for (uint32_t i = 0; i < predicate->arity; i++)
            constants[i] = table->spec->arguments[i].first + (uint32_t)row_of(table, cell, i);
        size_t at = find_fact(predicate, constants);
        table->results[cell] = at < predicate->fact_count
                                   ? (predicate->facts[at].low + predicate->facts[at].high) / 2
                                   : 0;
    }
}

/* cosine: cut off below at 0, and 0 beside a zero vector. */

INLINE void cosine_forward(Table *table) {
    const Operand *left = &table->operands[0], *right = &table->operands[1];
    size_t n = left->stride;
    for (size_t cell = 0; cell < table->cells; cell++) {
        const float *x = left->vectors + row_of(table, cell, 0) * n;
        const float *y = right->vectors + row_of(table, cell, 1) * n;
        float product = dot(x, y, n), lengths = sqrtf(dot(x, x, n)) * sqrtf(dot(y, y, n));
        table->results[cell] = product <= 0 || lengths <= 0 ? 0
                               : product >= lengths         ? 1
                                                            : product / lengths;
    }
}

INLINE void cosine_backward(Table *table) {
    size_t n = table->operands[0].stride;
    for (size_t cell = 0; cell < table->cells; cell++) {
        float cosine = table->results[cell], gradient = table->result_gradients[cell];
        for (uint32_t i = 0; cosine > 0 && gradient != 0 && i < 2; i++) {
            const Operand *self = &table->operands[i], *other = &table->operands[1 - i];
            if (!self->gradients)
                continue;
            const float *x = self->vectors + row_of(table, cell, i) * n;
            const float *y = other->vectors + row_of(table, cell, 1 - i) * n;
            float *dx = self->gradients + row_of(table, cell, i) * n, xx = dot(x, x, n);
            add_scaled(dx, gradient / (sqrtf(xx) * sqrtf(dot(y, y, n))), y, n);
            add_scaled(dx, -gradient * cosine / xx, x, n);
        }
    }
}

/* sum, and affine: a sum of the operands' images, each found once, and a bias. */

INLINE void function_forward(Table *table) {
    bool affine = table->symbol->grounding == LTLFC_AFFINE;
    const float *weights = table->weights->values;
    size_t n = table->stride;
    memset(table->results, 0, table->cells * n * sizeof(float));
    for (size_t cell = 0; affine && cell < table->cells; cell++)
        add_scaled(table->results + cell * n, 1, weights + table->at->bias[0], n);
    for (uint32_t i = 0; i < table->symbol->arity; i++) {
        const Operand *x = &table->operands[i];
        if (affine)
            table->kernels->multiply(&(Product){x->count, n, x->width, x->vectors,
                                                weights + table->at->linear[i], table->images[i],
                                                x->stride, n, n, .scale = 1});
        const float *images = affine ? table->images[i] : x->vectors;
        for (size_t cell = 0; cell < table->cells; cell++)
            add_scaled(table->results + cell * n, 1, images + row_of(table, cell, i) * n, n);
    }
}

INLINE void function_backward(Table *table) {
    bool affine = table->symbol->grounding == LTLFC_AFFINE;
    const Weights *weights = table->weights;
    size_t n = table->stride;
    for (size_t cell = 0; affine && cell < table->cells; cell++)
        add_scaled(weights->gradient + table->at->bias[0], 1, table->result_gradients + cell * n,
                   n);
    for (uint32_t i = 0; i < table->symbol->arity; i++) {
        const Operand *x = &table->operands[i];
        float *images =
            affine ? memset(table->images[i], 0, x->count * n * sizeof(float)) : x->gradients;
        for (size_t cell = 0; images && cell < table->cells; cell++)
            add_scaled(images + row_of(table, cell, i) * n, 1, table->result_gradients + cell * n,
                       n);
        if (!affine)
            continue;
        size_t at = table->at->linear[i];
        table->kernels->multiply(&(Product){x->width, n, x->count, x->vectors, images,
                                            weights->gradient + at, x->stride, n, n, .scale = 1,
                                            .a_transposed = true, .add = true});
        if (x->gradients)
            table->kernels->add_dots(&(Product){x->count, x->width, n, images, weights->values + at,
                                                x->gradients, n, n, x->stride, .scale = 1});
    }
}

void table_forward(Table *table) {
    ltlfc_grounding grounding = table->symbol->grounding;
    if (grounding == LTLFC_TENSOR || grounding == LTLFC_MLP)
        table->kernels->network_forward(table);
    else if (grounding == LTLFC_GIVEN)
        given_forward(table);
    else if (grounding == LTLFC_COSINE)
        cosine_forward(table);
    else
        function_forward(table);
}

void table_backward(Table *table) {
    ltlfc_grounding grounding = table->symbol->grounding;
    if (grounding == LTLFC_TENSOR || grounding == LTLFC_MLP)
        table->kernels->network_backward(table);
    else if (grounding == LTLFC_COSINE)
        cosine_backward(table);
    else if (grounding != LTLFC_GIVEN)
        function_backward(table);
}
