#include "bench/crisp.h"

#include "base/memory.h"

enum { MAX_READY_SYMBOLS = 256, MAX_SYMBOLS = 1 << 16, MAX_CELLS = 1 << 24 };
/* Past this, a table of many Booleans waits longer for memory than their diagrams take. */
enum { MAX_OWN_CELLS = 1 << 20 };

typedef struct {
    uint32_t variable, weight;
} Digit;

/* A table for some automata, whose states it numbers end to end. */
typedef struct {
    VEC(Digit) digits; /* an event's symbol is the weighted sum of their values */
    size_t symbol_count, state_count;
    size_t cell_bytes;
    void *next; /* [symbol][state]; NULL if that is too large */
    /* [symbol]. Given a product instead, compilers add the state to it, and the load waits longer.
     */
    const void **rows;
} CrispTable;

struct CrispInterpreter {
    const Job *job;
    CrispTable shared;
    uint16_t *symbols; /* [event], for the shared table; NULL if there is none */
    CrispTable *own;   /* [automaton], otherwise */
    uint32_t *firsts;  /* [automaton]: its initial state */
    uint32_t *states;
};

static inline uint32_t follow(const CrispAutomaton *automaton, uint32_t state,
                              const uint32_t *event) {
    uint32_t at = automaton->transitions[state];
    while (at % 2 == 0)
        at = automaton->words[at / 2 + 1 + event[automaton->words[at / 2]]];
    return at / 2;
}

static inline size_t symbol_of(const CrispTable *table, const uint32_t *event) {
    size_t symbol = 0;
    for (size_t i = 0; i < table->digits.count; i++)
        symbol += event[table->digits.items[i].variable] * table->digits.items[i].weight;
    return symbol;
}

static inline uint32_t cell_at(const void *row, size_t cell_bytes, size_t state) {
    return cell_bytes == 1   ? ((const uint8_t *)row)[state]
           : cell_bytes == 2 ? ((const uint16_t *)row)[state]
                             : ((const uint32_t *)row)[state];
}

static void set_cell(CrispTable *table, size_t cell, uint32_t state) {
    if (table->cell_bytes == 1)
        ((uint8_t *)table->next)[cell] = (uint8_t)state;
    else if (table->cell_bytes == 2)
        ((uint16_t *)table->next)[cell] = (uint16_t)state;
    else
        ((uint32_t *)table->next)[cell] = state;
}

/* Only the variables that the automata test count. */
static CrispTable measure_table(const Job *job, const CrispAutomaton *automata, size_t count) {
    CrispTable table = {.symbol_count = 1};
    bool *tested = allocate(job->variable_count, sizeof *tested);
    for (const CrispAutomaton *automaton = automata; automaton < automata + count; automaton++) {
        table.state_count += automaton->state_count;
        for (uint32_t at = 0; at < automaton->word_count;
             at += 1 + job->sizes[automaton->words[at]])
            tested[automaton->words[at]] = true;
    }
    for (uint32_t v = 0; v < job->variable_count && table.symbol_count <= MAX_SYMBOLS; v++)
        if (tested[v]) {
            VEC_PUSH(table.digits, (Digit){v, (uint32_t)table.symbol_count});
            table.symbol_count *= job->sizes[v];
        }
    free(tested);
    table.cell_bytes = table.state_count <= 1 << 8 ? 1 : table.state_count <= 1 << 16 ? 2 : 4;
    return table;
}

static void fill_table(CrispTable *table, const Job *job, const CrispAutomaton *automata,
                       size_t count, size_t max_cells) {
    if (table->symbol_count > MAX_SYMBOLS || table->symbol_count * table->state_count > max_cells)
        return;
    table->next = allocate(table->symbol_count * table->state_count, table->cell_bytes);
    table->rows = allocate(table->symbol_count, sizeof *table->rows);
    uint32_t *event = allocate(job->variable_count, sizeof *event);
    for (size_t symbol = 0, cell = 0; symbol < table->symbol_count; symbol++) {
        table->rows[symbol] = (const char *)table->next + cell * table->cell_bytes;
        for (size_t i = 0; i < table->digits.count; i++) {
            Digit digit = table->digits.items[i];
            event[digit.variable] = symbol / digit.weight % job->sizes[digit.variable];
        }
        for (uint32_t i = 0, first = 0; i < count; first += automata[i++].state_count)
            for (uint32_t state = 0; state < automata[i].state_count; state++)
                set_cell(table, cell++, first + follow(&automata[i], state, event));
    }
    free(event);
}

CrispInterpreter *crisp_create(const Job *job) {
    size_t count = job->automaton_count;
    CrispInterpreter *self = allocate(1, sizeof *self);
    *self = (CrispInterpreter){job, measure_table(job, job->automata, count),
                               .own = allocate(count, sizeof *self->own),
                               .firsts = allocate(count, sizeof *self->firsts),
                               .states = allocate(count, sizeof *self->states)};
    if (self->shared.symbol_count <= MAX_READY_SYMBOLS || self->shared.digits.count == 1)
        fill_table(&self->shared, job, job->automata, count, MAX_CELLS);
    if (!self->shared.next) {
        for (size_t i = 0; i < count; i++) {
            self->own[i] = measure_table(job, &job->automata[i], 1);
            fill_table(&self->own[i], job, &job->automata[i], 1,
                       count <= MAX_CELLS / MAX_OWN_CELLS ? MAX_OWN_CELLS : MAX_CELLS / count);
        }
        return self;
    }
    for (size_t i = 1; i < count; i++)
        self->firsts[i] = self->firsts[i - 1] + job->automata[i - 1].state_count;
    self->symbols = allocate(job->event_count, sizeof *self->symbols);
    for (size_t i = 0; i < job->event_count; i++)
        self->symbols[i] =
            (uint16_t)symbol_of(&self->shared, job->events + i * job->variable_count);
    return self;
}

static void table_free(CrispTable *table) {
    free(table->digits.items);
    free(table->next);
    free(table->rows);
}

void crisp_free(CrispInterpreter *self) {
    for (size_t i = 0; i < self->job->automaton_count; i++)
        table_free(&self->own[i]);
    table_free(&self->shared);
    free(self->own);
    free(self->symbols);
    free(self->firsts);
    free(self->states);
    free(self);
}

/* Inlined for each width of cell, so that the only work that waits for the state is one load. */
static inline __attribute__((always_inline)) void
run_shared(CrispInterpreter *self, size_t cell_bytes, const uint16_t *symbols, size_t count) {
    const CrispTable table = self->shared;
    uint32_t *restrict states = self->states;
    size_t automata = self->job->automaton_count;
    if (automata == 1) {
        size_t state = 0;
        for (size_t i = 0; i < count; i++)
            state = cell_at(table.rows[symbols[i]], cell_bytes, state);
        states[0] = (uint32_t)state;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const void *row = table.rows[symbols[i]];
#pragma GCC unroll 4
        for (size_t k = 0; k < automata; k++)
            states[k] = cell_at(row, cell_bytes, states[k]);
    }
}

/* One automaton at a time, which keeps its state in a register and its table in the cache. */
static uint32_t run_own(const CrispInterpreter *self, size_t automaton, size_t start,
                        size_t count) {
    const CrispTable table = self->own[automaton];
    size_t stride = self->job->variable_count;
    const uint32_t *event = self->job->events + start * stride;
    uint32_t state = 0;
    if (table.next)
        for (size_t i = 0; i < count; i++, event += stride)
            state = cell_at(table.rows[symbol_of(&table, event)], table.cell_bytes, state);
    else
        for (size_t i = 0; i < count; i++, event += stride)
            state = follow(&self->job->automata[automaton], state, event);
    return state;
}

void crisp_run(CrispInterpreter *self, size_t start, size_t count) {
    for (size_t i = 0; i < self->job->automaton_count; i++)
        self->states[i] = self->symbols ? self->firsts[i] : run_own(self, i, start, count);
    if (!self->symbols)
        return;
    if (self->shared.cell_bytes == 1)
        run_shared(self, 1, self->symbols + start, count);
    else if (self->shared.cell_bytes == 2)
        run_shared(self, 2, self->symbols + start, count);
    else
        run_shared(self, 4, self->symbols + start, count);
}

uint32_t crisp_verdict(const CrispInterpreter *self, size_t automaton) {
    uint32_t state = self->states[automaton] - self->firsts[automaton];
    return self->job->automata[automaton].verdicts[state];
}

const char *crisp_method(const CrispInterpreter *self) {
    if (self->job->automaton_count > 1)
        return "a loop over the rules' tables";
    if (self->symbols)
        return self->shared.cell_bytes == 1 ? "a byte table" : "a table";
    return self->own[0].next ? "a table, by a computed symbol" : "decision diagrams";
}
