/* One symbol applied to many tuples of rows: the unit that every grounding works on. */
#ifndef THEORY_TABLE_H
#define THEORY_TABLE_H

#include "nn/thread_pool.h"
#include "theory/map.h"
#include "theory/weights.h"

/* A domain's rows, and after them the values of the terms that were needed. */
typedef struct {
    Domain *domain;
    size_t width;
    float *gradients; /* [rows][width]; NULL if no constant is learned */
    bool grows;       /* some function gives it rows */
    uint32_t term_count;
    size_t term_capacity;
    float *terms, *term_gradients;
} Space;

/* Bytes for some images, else floats. */
static inline const void *space_vector(const Space *space, uint32_t row) {
    uint32_t size = domain_size(space->domain);
    return row < size ? space->domain->samples.items[row]
                      : space->terms + (row - size) * space->width;
}

/* Where a term's value is written. */
static inline float *space_term(const Space *space, uint32_t row) {
    return space->terms + (row - domain_size(space->domain)) * space->width;
}

/* NULL if the row is fixed. */
static inline float *space_gradient(const Space *space, uint32_t row) {
    uint32_t size = domain_size(space->domain);
    if (row >= size)
        return space->term_gradients + (row - size) * space->width;
    return space->domain->rows.items[row].learned ? space->gradients + row * space->width : NULL;
}

/* What the row stands for in arithmetic. */
static inline double space_number(const Space *space, uint32_t row) {
    const Domain *domain = space->domain;
    bool listed =
        row < domain->numbers.count && (domain->spec->numbered || !domain->rows.items[row].learned);
    return listed ? domain->numbers.items[row] : *(const float *)space_vector(space, row);
}

/* What all tables share. */
typedef struct {
    const Data *data;
    Weights *weights;
    Space *spaces;
    size_t threads;
    ThreadPool *pool; /* made when some table first has work for it */
    bool training;
    uint64_t seed; /* of this step's dropout */
} Workshop;

/* Scratch memory that is released together. After a failure it gives NULL. */
typedef struct {
    VEC(void *) blocks;
    Error *error;
    bool failed;
} Pool;

void *pool_take(Pool *pool, size_t count, size_t size);
void pool_free(Pool *pool);

typedef struct Table Table;

/* `prepare` follows each change of the cells. `backward` adds to the gradients of the weights and
 * of the arguments, at most once after each `forward`. Only `forward` is required. */
typedef struct {
    void (*prepare)(Table *table);
    void (*forward)(Table *table), (*backward)(Table *table);
    void (*release)(Table *table);
} Grounding;

struct Table {
    ltlfc_table *shown; /* its cells and results, as the rules see them */
    const ltlfc_symbol *symbol;
    const Grounding *grounding;
    const SymbolWeights *at;
    Workshop *shop;
    const Space *arguments[LTLFC_MAX_ARITY];
    Space *result;       /* a function's */
    size_t row_capacity; /* of shown->rows */
    bool inputs_move;    /* some argument has a gradient */
    bool computed;       /* since the cells changed */
    Pool pool;           /* emptied before each `prepare`, whose failure it records */
    void *state;         /* the grounding's own */
};

static inline size_t table_cells(const Table *table) {
    return map_count(&table->shown->cells);
}

static inline const uint32_t *table_rows(const Table *table, size_t cell) {
    return map_tuple(&table->shown->cells, cell);
}

#endif
