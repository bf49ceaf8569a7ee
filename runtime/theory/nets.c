#include "theory/nets.h"

#include "nn/optimiser.h"
#include "simd/dispatch.h"
#include "simd/subnormals.h"

#include <math.h>
#include <string.h>

/* A thread is worth waking for about this many multiplications. A convolution does roughly the
 * second number for each value of its input. */
enum { WORK_FOR_A_THREAD = 1000000, WORK_FOR_A_PIXEL = 100, HELD_WHEN_NOT_TRAINING = 256 };

/* One thread's run of the cells. */
typedef struct {
    size_t first, count;
    NetWorkspace *workspace;
    size_t held;     /* inputs that the workspace was made for */
    float *gradient; /* the first share adds straight to the weights' */
} Share;

typedef struct {
    Share shares[MAX_THREADS];
    size_t share_count;
    size_t width, outputs;
    InputFormat format;
    const void **inputs;
    float *joined; /* [cells][width]: several arguments side by side; NULL for one */
    float *logits, *grad_logits, *grad_inputs;
} NetState;

static size_t count_shares(const Table *table, const NetState *state) {
    const Domain *first = table->symbol->arity ? table->arguments[0]->domain : NULL;
    size_t pixels = first && shape_area(first->samples.shape) > 1 ? state->width : 0;
    double work = (double)table_cells(table) *
                  (double)(net_parameter_count(table->at->net) + WORK_FOR_A_PIXEL * pixels);
    double most = fmin(work / WORK_FOR_A_THREAD, ceil((double)table_cells(table) / MAX_LANES));
    return (size_t)fmax(1, fmin(most, (double)table->shop->threads));
}

/* Shares start at whole groups of lanes. */
static bool prepare_shares(Table *table, NetState *state, Error *error) {
    Workshop *shop = table->shop;
    size_t cells = table_cells(table), groups = (cells + MAX_LANES - 1) / MAX_LANES;
    state->share_count = count_shares(table, state);
    if (state->share_count > 1 && !shop->pool &&
        !(shop->pool = thread_pool_new(shop->threads, error)))
        return false;
    for (size_t s = 0; s < state->share_count; s++) {
        Share *share = &state->shares[s];
        size_t end = groups * (s + 1) / state->share_count * MAX_LANES;
        share->first = groups * s / state->share_count * MAX_LANES;
        share->count = (end < cells ? end : cells) - share->first;
        size_t wanted = shop->training || share->count < HELD_WHEN_NOT_TRAINING
                            ? share->count
                            : HELD_WHEN_NOT_TRAINING;
        if (wanted > share->held) {
            net_workspace_free(share->workspace);
            share->workspace = net_workspace_new(table->at->net, wanted, error);
            share->held = share->workspace ? wanted : 0;
        }
        if (s > 0 && !share->gradient)
            share->gradient = allocate_large(net_parameter_count(table->at->net), sizeof(float),
                                             "the gradient", error);
        if (!share->workspace || (s > 0 && !share->gradient))
            return false;
    }
    return true;
}

/* A net with no argument gets one input, which stays 0. */
static void prepare_joined(Table *table, NetState *state) {
    PixelScale *scales = pool_take(&table->pool, state->width, sizeof *scales);
    state->joined = pool_take(&table->pool, table_cells(table) * state->width, sizeof(float));
    state->format = (InputFormat){.floats = true, .channels = scales};
    for (uint32_t i = 0; scales && i < symbol_inputs(table->symbol); i++)
        for (size_t d = 0; d < table->arguments[i]->width; d++)
            *scales++ = domain_scale(table->arguments[i]->domain, d);
}

static void prepare(Table *table) {
    NetState *state = table->state = table->state ? table->state : allocate(1, sizeof *state);
    Pool *pool = &table->pool;
    size_t cells = table_cells(table);
    state->width = shape_size(table->at->input);
    state->outputs = net_outputs(table->at->net);
    state->inputs = pool_take(pool, cells, sizeof *state->inputs);
    state->logits = pool_take(pool, cells * state->outputs, sizeof(float));
    state->grad_logits = pool_take(pool, cells * state->outputs, sizeof(float));
    state->grad_inputs =
        table->inputs_move ? pool_take(pool, cells * state->width, sizeof(float)) : NULL;
    if (symbol_inputs(table->symbol) == 1)
        state->format = table->arguments[0]->domain->format;
    else
        prepare_joined(table, state);
    for (size_t cell = 0; !pool->failed && cell < cells; cell++)
        state->inputs[cell] = state->joined
                                  ? state->joined + cell * state->width
                                  : space_vector(table->arguments[0], *table_rows(table, cell));
    pool->failed = pool->failed || !prepare_shares(table, state, pool->error);
}

static void release(Table *table) {
    NetState *state = table->state;
    for (size_t s = 0; state && s < MAX_THREADS; s++) {
        net_workspace_free(state->shares[s].workspace);
        free(state->shares[s].gradient);
    }
    free(state);
}

static void run_shares(Table *table, ThreadTask *task) {
    const NetState *state = table->state;
    if (state->share_count == 1)
        task(table, 0);
    else
        thread_pool_run(table->shop->pool, task, table);
}

static void forward_share(void *context, size_t s) {
    const Table *table = context;
    const NetState *state = table->state;
    const Share *share = &state->shares[s];
    if (s >= state->share_count)
        return;
    bool was_flushing = flush_to_zero(true);
    NetBatch batch = {
        .inputs = state->inputs + share->first,
        .count = share->count,
        .format = state->format,
        .training = table->shop->training,
        .seed = random_seeded(table->shop->seed, table->at->start * MAX_THREADS + s).state};
    net_run(share->workspace, table->shop->weights->values + table->at->start, batch,
            state->logits + share->first * state->outputs);
    flush_to_zero(was_flushing);
}

static void backward_share(void *context, size_t s) {
    const Table *table = context;
    const NetState *state = table->state;
    const Share *share = &state->shares[s];
    if (s >= state->share_count)
        return;
    bool was_flushing = flush_to_zero(true);
    net_backward_to_inputs(share->workspace, state->grad_logits + share->first * state->outputs,
                           s ? share->gradient : table->shop->weights->gradient + table->at->start,
                           state->grad_inputs ? state->grad_inputs + share->first * state->width
                                              : NULL);
    flush_to_zero(was_flushing);
}

static void softmax(const float *logits, ltlfc_atom *atoms, size_t count) {
    float largest = logits[0], total = 0;
    for (size_t i = 1; i < count; i++)
        largest = logits[i] > largest ? logits[i] : largest;
    for (size_t i = 0; i < count; i++)
        total += atoms[i].truth = expf(logits[i] - largest);
    for (size_t i = 0; i < count; i++)
        atoms[i].truth /= total;
}

/* A function's net works in standard units, like its inputs. */
static void finish_cell(const Table *table, size_t cell, const float *logits, size_t count) {
    if (table->result) {
        float *value = space_term(table->result, table->shown->rows[cell]);
        for (size_t i = 0; i < count; i++) {
            PixelScale scale = domain_scale(table->result->domain, i);
            value[i] = scale.mean + logits[i] / scale.scale;
        }
    } else if (table->symbol->head == LTLFC_SOFTMAX) {
        softmax(logits, table->shown->atoms + cell * count, count);
    } else {
        for (size_t i = 0; i < count; i++)
            table->shown->atoms[cell * count + i].truth = 1 / (1 + expf(-logits[i]));
    }
}

static void start_cell_backward(const Table *table, size_t cell, float *grad_logits, size_t count) {
    if (table->result) {
        const float *gradient = space_gradient(table->result, table->shown->rows[cell]);
        for (size_t i = 0; i < count; i++)
            grad_logits[i] = gradient[i] / domain_scale(table->result->domain, i).scale;
        return;
    }
    const ltlfc_atom *atoms = table->shown->atoms + cell * count;
    bool shared = table->symbol->head == LTLFC_SOFTMAX;
    float mean = 0;
    for (size_t i = 0; shared && i < count; i++)
        mean += atoms[i].truth * atoms[i].gradient;
    for (size_t i = 0; i < count; i++)
        grad_logits[i] = atoms[i].truth *
                         (atoms[i].gradient - (shared ? mean : atoms[i].truth * atoms[i].gradient));
}

static void forward(Table *table) {
    const NetState *state = table->state;
    for (size_t cell = 0; state->joined && cell < table_cells(table); cell++) {
        float *to = state->joined + cell * state->width;
        for (uint32_t i = 0; i < symbol_inputs(table->symbol); to += table->arguments[i++]->width)
            memcpy(to, space_vector(table->arguments[i], table_rows(table, cell)[i]),
                   table->arguments[i]->width * sizeof *to);
    }
    run_shares(table, forward_share);
    for (size_t cell = 0; cell < table_cells(table); cell++)
        finish_cell(table, cell, state->logits + cell * state->outputs, state->outputs);
}

static void backward(Table *table) {
    const NetState *state = table->state;
    for (size_t cell = 0; cell < table_cells(table); cell++)
        start_cell_backward(table, cell, state->grad_logits + cell * state->outputs,
                            state->outputs);
    run_shares(table, backward_share);
    for (size_t s = 1; s < state->share_count; s++)
        gradient_collect(table->shop->weights->gradient + table->at->start,
                         state->shares[s].gradient, net_parameter_count(table->at->net));
    for (size_t cell = 0; state->grad_inputs && cell < table_cells(table); cell++) {
        const float *from = state->grad_inputs + cell * state->width;
        for (uint32_t i = 0; i < symbol_inputs(table->symbol);
             from += table->arguments[i++]->width) {
            float *to = space_gradient(table->arguments[i], table_rows(table, cell)[i]);
            for (size_t d = 0; to && d < table->arguments[i]->width; d++)
                to[d] += from[d];
        }
    }
}

const Grounding NET_GROUNDING = {prepare, forward, backward, release};
