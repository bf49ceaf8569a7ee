#include "soft/library.h"

#include "soft/packed.h"
#include "soft/sets.h"

typedef struct {
    ltlfc_automaton automaton;
    ltlfc_circuit circuit;
    ltlfc_variable variables[];
} Opened;

size_t ltlfc_open_tables(const void *tables, size_t bytes, void *memory) {
    const PackedHeader *header = tables;
    if (bytes < sizeof *header || header->format != PACKED_FORMAT)
        return 0;
    uint64_t words =
        4 * (uint64_t)header->variable_count + header->state_count + header->word_count;
    for (int i = 0; i < 4; i++)
        words += header->tapes[i].word_count;
    if (bytes != sizeof *header + 4 * words + header->state_count)
        return 0;
    Opened *const opened = memory;
    const uint32_t *at = (const uint32_t *)(header + 1);
    if (opened) {
        for (uint32_t i = 0; i < header->variable_count; i++, at += 4)
            opened->variables[i] = (ltlfc_variable){at[0] != 0, at[1], at[2], at[3] != 0};
        opened->automaton = (ltlfc_automaton){header->variable_count,
                                              header->state_count,
                                              header->word_count,
                                              header->width,
                                              opened->variables,
                                              .transitions = at,
                                              .words = at + header->state_count,
                                              .circuit = &opened->circuit};
        at += header->state_count + header->word_count;
        ltlfc_tape tapes[4];
        for (int i = 0; i < 4; at += header->tapes[i++].word_count)
            tapes[i] = (ltlfc_tape){header->tapes[i].slot_count, header->tapes[i].length,
                                    header->tapes[i].inner_length, at};
        opened->automaton.accepting = (const uint8_t *)at;
        opened->circuit = (ltlfc_circuit){header->exact != 0,
                                          header->weight_count,
                                          header->state_count,
                                          header->slot_count,
                                          tapes[0],
                                          tapes[1],
                                          tapes[2],
                                          tapes[3]};
    }
    return sizeof *opened + header->variable_count * sizeof(ltlfc_variable);
}

typedef struct {
    Job whole;
    size_t rows, bytes; /* of one share */
    size_t next;        /* the share that no thread has taken yet */
} Shares;

static size_t result_width(const ltlfc_automaton *automaton, const ltlfc_query *query) {
    return query->question == LTLFC_OUTCOME     ? 2
           : query->question == LTLFC_PREFIXES  ? 2 * query->steps
           : query->question == LTLFC_STATES    ? automaton->state_count * query->steps
           : query->question == LTLFC_POSTERIOR ? automaton->width * query->steps
                                                : automaton->variable_count * query->steps;
}

#define SKIP(rows, count) ((rows) = (rows) ? (rows) + (count) : NULL)

static ltlfc_query share_of(const Shares *shares, size_t first) {
    ltlfc_query query = *shares->whole.query;
    const size_t inputs = first * query.steps * shares->whole.automaton->width;
    const size_t results = first * result_width(shares->whole.automaton, &query);
    query.batch = query.batch - first < shares->rows ? query.batch - first : shares->rows;
    query.first_row += first;
    SKIP(query.x, inputs);
    SKIP(query.grad_x, inputs);
    SKIP(query.lengths, first);
    SKIP(query.accepted, first);
    SKIP(query.log_probs, 2 * first);
    SKIP(query.result, results);
    SKIP(query.values, results);
    SKIP(query.grad_result, results);
    return query;
}

static void take_shares(void *data) {
    Shares *const shares = data;
    for (;;) {
        const size_t share = __atomic_fetch_add(&shares->next, 1, __ATOMIC_RELAXED);
        if (share * shares->rows >= shares->whole.query->batch)
            return;
        const ltlfc_query query = share_of(shares, share * shares->rows);
        soft_sweep(&(Job){shares->whole.task, shares->whole.automaton, &query,
                          (char *)shares->whole.workspace + share * shares->bytes});
    }
}

size_t ltlfc_sweep_shares(Task task, const ltlfc_automaton *automaton, const ltlfc_query *query,
                          void *workspace, size_t shares, Parallel *parallel) {
    Shares cut = {.whole = {task, automaton, query, workspace}};
    const size_t groups = (query->batch + MAX_LANES - 1) / MAX_LANES;
    if (shares < 2 || groups < 2)
        return soft_sweep(&cut.whole);
    cut.rows = (groups + shares - 1) / shares * MAX_LANES;
    shares = (query->batch + cut.rows - 1) / cut.rows;
    const ltlfc_query first = share_of(&cut, 0);
    cut.bytes = soft_sweep(&(Job){TASK_MEASURE, automaton, &first, NULL});
    if (cut.bytes > SIZE_MAX / shares)
        return 0;
    if (task != TASK_MEASURE && parallel)
        parallel(take_shares, &cut, (unsigned)shares, 0);
    else if (task != TASK_MEASURE)
        take_shares(&cut);
    return shares * cut.bytes;
}

/* Enough to catch logits, but not rounding or finite differences. */
#define LEEWAY 0.05f

/* The first that lies outside the range, or `count`. NaN passes. */
static size_t find_stray(const float *x, size_t count, float least, float most) {
    enum { BLOCK = 64 }; /* a fixed count, which compilers vectorise */
    size_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK) {
        int strays = 0;
        for (size_t i = 0; i < BLOCK; i++)
            strays |= (x[at + i] < least) | (x[at + i] > most);
        if (strays)
            break;
    }
    while (at < count && !(x[at] < least || x[at] > most))
        at++;
    return at;
}

/* e^x to about 1%, for x up to a little above 0. */
static float rough_exponential(float x) {
    float power = x < -16.0f ? 0.0f : 1.0f + x * (1.0f / 64);
    for (int i = 0; i < 6; i++)
        power *= power;
    return power;
}

/* The first column of a oneof that is far from summing to 1, or the width. */
static size_t find_bad_sum(const ltlfc_automaton *automaton, ltlfc_inputs inputs, const float *x) {
    for (uint32_t i = 0; i < automaton->variable_count; i++) {
        const ltlfc_variable *variable = &automaton->variables[i];
        float total = variable->boolean ? 1.0f : 0.0f;
        for (uint32_t k = variable->column;
             !variable->boolean && k < variable->column + variable->size; k++)
            total += inputs == LTLFC_PROBS ? x[k] : rough_exponential(x[k]);
        if (total < 1.0f - 2 * LEEWAY || total > 1.0f + 2 * LEEWAY)
            return variable->column;
    }
    return automaton->width;
}

static Fault found(Fault fault, size_t row, size_t step, size_t column, size_t *place) {
    place[0] = row;
    place[1] = step;
    place[2] = column;
    return fault;
}

/* A mistake in normalising shows at every step, so a few of each sequence's will do. */
enum { SUMMED_STEPS = 4 };

Fault ltlfc_find_fault(const ltlfc_automaton *automaton, const ltlfc_query *query, size_t *place) {
    const size_t width = automaton->width;
    const bool probs = query->inputs == LTLFC_PROBS;
    Fault fault = FAULT_NONE;
    for (size_t row = 0; row < query->batch; row++) {
        const size_t length = query->lengths ? (size_t)query->lengths[row] : query->steps;
        if (length < 1 || length > query->steps)
            return found(FAULT_LENGTH, row, 0, 0, place);
        if (query->inputs == LTLFC_LOGITS || width == 0)
            continue;
        const float *const x = query->x + row * query->steps * width;
        const size_t stray = find_stray(x, length * width, probs ? -LEEWAY : -__builtin_inff(),
                                        probs ? 1.0f + LEEWAY : LEEWAY);
        if (stray < length * width)
            return found(FAULT_VALUE, row, stray / width, stray % width, place);
        const size_t stride = (length + SUMMED_STEPS - 1) / SUMMED_STEPS;
        for (size_t step = row % stride; fault == FAULT_NONE && step < length; step += stride) {
            const size_t column = find_bad_sum(automaton, query->inputs, x + step * width);
            if (column < width)
                fault = found(FAULT_SUM, row, step, column, place);
        }
    }
    return fault;
}
