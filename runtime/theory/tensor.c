#include "theory/tensor.h"

#include <string.h>

/* A cell of a grid costs about a quarter of one in a list. */
enum { LISTED_LENGTH = 64, SHORTEST_GRID_LINE = 4, GRID_EXCESS = 4 };

typedef struct {
    TensorPass pass;
    const TheoryKernels *kernels;
    ltlfc_map distinct[LTLFC_MAX_ARITY]; /* each argument's rows, numbered as in its operand */
    size_t *places;                      /* of each cell among the pass's truths */
} TensorState;

static TensorState *new_state(const Table *table) {
    TensorState *state = allocate(1, sizeof *state);
    state->kernels = SIMD_BEST(&theory_kernels);
    for (uint32_t i = 0; i < table->symbol->arity; i++)
        map_init(&state->distinct[i], 1, NULL);
    return state;
}

static void release(Table *table) {
    TensorState *state = table->state;
    for (uint32_t i = 0; state && i < table->symbol->arity; i++)
        map_free(&state->distinct[i]);
    free(state);
}

static void find_operands(Table *table, TensorState *state) {
    TensorPass *pass = &state->pass;
    for (uint32_t i = 0; i < pass->arity; i++) {
        map_clear(&state->distinct[i]);
        for (size_t cell = 0; cell < pass->cells; cell++)
            pass->rows[cell * pass->arity + i] =
                map_intern(&state->distinct[i], table_rows(table, cell) + i);
        Operand *x = &pass->operands[i];
        *x = (Operand){.count = map_count(&state->distinct[i]),
                       .width = table->arguments[i]->width,
                       .stride = padded(table->arguments[i]->width)};
        x->vectors = pool_take(&table->pool, x->count * x->stride, sizeof(float));
        if (table->inputs_move)
            x->gradients = pool_take(&table->pool, x->count * x->stride, sizeof(float));
    }
}

static void lay_out_lines(TensorState *state) {
    TensorPass *pass = &state->pass;
    const Operand *x = pass->operands;
    size_t cells = pass->cells;
    pass->grid = pass->arity == 2 && x[1].count >= SHORTEST_GRID_LINE &&
                 x[0].count * x[1].count <= GRID_EXCESS * cells;
    pass->cells = pass->grid ? x[0].count * x[1].count : cells;
    pass->length = pass->grid ? x[1].count : cells < LISTED_LENGTH ? cells : LISTED_LENGTH;
    pass->lines = (pass->cells + pass->length - 1) / pass->length;
    pass->span = padded(pass->length);
    for (size_t cell = 0; cell < cells; cell++)
        state->places[cell] = pass->grid
                                  ? pass->rows[2 * cell] * pass->span + pass->rows[2 * cell + 1]
                                  : cell / pass->length * pass->span + cell % pass->length;
}

static void take_scratch(TensorPass *pass, Pool *pool) {
    const Operand *x = pass->operands;
    size_t k = pass->slices, widest = 0;
    for (uint32_t i = 0; i < pass->arity; i++) {
        pass->own[i] = pool_take(pool, k * padded(x[i].count), sizeof(float));
        for (uint32_t j = i; j < pass->arity; j++) {
            size_t size = x[i].count * k * x[j].stride;
            pass->projections[i][j] = pool_take(pool, size, sizeof(float));
            widest = j > i && size > widest ? size : widest;
        }
    }
    if (pass->grid)
        pass->transposed = pool_take(pool, x[1].width * pass->span, sizeof(float));
    else
        pass->projection_gradient = pool_take(pool, widest, sizeof(float));
    pass->hidden = pool_take(pool, pass->lines * k * pass->span, sizeof(float));
    pass->truths = pool_take(pool, pass->lines * pass->span, sizeof(float));
    pass->gradients = pool_take(pool, pass->lines * pass->span, sizeof(float));
}

static void prepare(Table *table) {
    TensorState *state = table->state = table->state ? table->state : new_state(table);
    const Weights *weights = table->shop->weights;
    TensorPass *pass = &state->pass;
    *pass = (TensorPass){table->symbol->arity, table->symbol->slices, weights->values,
                         weights->gradient,    &table->at->tensor,    .cells = table_cells(table)};
    pass->rows = pool_take(&table->pool, pass->cells * pass->arity, sizeof *pass->rows);
    state->places = pool_take(&table->pool, pass->cells, sizeof *state->places);
    if (table->pool.failed)
        return;
    find_operands(table, state);
    lay_out_lines(state);
    take_scratch(pass, &table->pool);
}

static void load_operand(const Space *space, const ltlfc_map *rows, const Operand *x) {
    for (size_t n = 0; n < x->count; n++) {
        float *to = memcpy(x->vectors + n * x->stride, space_vector(space, *map_tuple(rows, n)),
                           x->width * sizeof(float));
        for (size_t d = 0; space->domain->standardised && d < x->width; d++) {
            PixelScale scale = domain_scale(space->domain, d);
            to[d] = (to[d] - scale.mean) * scale.scale;
        }
    }
}

/* Leaves the operand's gradients at zero for the next pass. */
static void return_gradients(const Space *space, const ltlfc_map *rows, const Operand *x) {
    for (size_t n = 0; n < x->count; n++) {
        float *to = space_gradient(space, *map_tuple(rows, n)),
              *from = x->gradients + n * x->stride;
        for (size_t d = 0; space->domain->standardised && d < x->width; d++)
            from[d] *= domain_scale(space->domain, d).scale;
        for (size_t d = 0; to && d < x->width; d++)
            to[d] += from[d];
    }
    memset(x->gradients, 0, x->count * x->stride * sizeof(float));
}

static void forward(Table *table) {
    const TensorState *state = table->state;
    for (uint32_t i = 0; i < state->pass.arity; i++)
        load_operand(table->arguments[i], &state->distinct[i], &state->pass.operands[i]);
    state->kernels->forward(&state->pass);
    for (size_t cell = 0, cells = table_cells(table); cell < cells; cell++)
        table->shown->atoms[cell].truth = state->pass.truths[state->places[cell]];
}

static void backward(Table *table) {
    const TensorState *state = table->state;
    for (size_t cell = 0, cells = table_cells(table); cell < cells; cell++)
        state->pass.gradients[state->places[cell]] = table->shown->atoms[cell].gradient;
    state->kernels->backward(&state->pass);
    for (uint32_t i = 0; table->inputs_move && i < state->pass.arity; i++)
        return_gradients(table->arguments[i], &state->distinct[i], &state->pass.operands[i]);
}

const Grounding TENSOR_GROUNDING = {prepare, forward, backward, release};
