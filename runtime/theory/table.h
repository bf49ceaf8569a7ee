/* One symbol applied to many tuples: the unit that every grounding works on. */
#ifndef THEORY_TABLE_H
#define THEORY_TABLE_H

#include "theory/matrix.h"
#include "theory/weights.h"

/* The rows of a domain that one argument draws on. */
typedef struct {
    const float *vectors;
    float *gradients; /* NULL if nothing learned depends on them */
    size_t count, width, stride;
} Operand;

/* What a network keeps from its forward pass for the backward one, which writes gradients over it.
 * It works a line of cells at a time, with the cells in the lanes of its vectors. */
typedef struct {
    bool grid;                  /* a line for each row of the first argument, along the second */
    size_t lines, length, span; /* span is the padded length */
    float *projections[LTLFC_MAX_ARITY][LTLFC_MAX_ARITY]; /* x_i W_ij: [rows i][k][width j] */
    float *own[LTLFC_MAX_ARITY];     /* what each argument adds alone: [k][rows i] */
    float *transposed;               /* a grid's second argument: [width][span] */
    float *projection_gradient;      /* one for each pair of different arguments, when not a grid */
    float *hidden[LTLFC_MAX_LAYERS]; /* [lines][units][span] */
    float *line, *below;             /* scratch: [span] and [units][span] */
} Network;

typedef struct Table {
    const struct TableKernels *kernels;
    const ltlfc_table *spec;
    const ltlfc_symbol *symbol;
    Weights *weights;
    const SymbolWeights *at;
    Operand operands[LTLFC_MAX_ARITY];
    size_t cells;
    uint32_t *rows; /* [cells][arity], into the operands; NULL for a network's grid */
    bool moves;     /* its results depend on something learned */
    /* A truth for each cell, or a row of `stride` floats. */
    float *results, *result_gradients;
    size_t stride;
    float *images[LTLFC_MAX_ARITY]; /* an affine function, of each operand alone */
    Network network;
} Table;

/* Scratch memory that is released together. After a failure it gives NULL. */
typedef struct {
    VEC(void *) blocks;
    Error *error;
    bool failed;
} Pool;

void *pool_take(Pool *pool, size_t count, size_t size);
void pool_free(Pool *pool);

/* The table has its symbol, weights, operands and results; this adds the rest. */
void table_prepare(Table *table, Pool *pool);
void table_forward(Table *table);
/* Adds to the gradients of the weights and operands. Once after each forward pass, at most. */
void table_backward(Table *table);

typedef struct TableKernels {
    void (*network_forward)(Table *table), (*network_backward)(Table *table);
    void (*multiply)(const Product *), (*add_dots)(const Product *), (*scale)(const Product *);
} TableKernels;

extern const TableKernels SIMD_NAMES(table_kernels);

/* The first of a predicate's facts about these constants, or fact_count. */
size_t find_fact(const ltlfc_symbol *predicate, const uint32_t *constants);

#endif
