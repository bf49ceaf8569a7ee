/* A tensor network on some tuples of vectors, as its vector kernels take it. It works a line of
 * cells at a time, with the cells in the lanes of its vectors. */
#ifndef THEORY_TENSOR_PASS_H
#define THEORY_TENSOR_PASS_H

#include "ltlfc_theory.h"
#include "simd/dispatch.h"

static inline size_t padded(size_t width) {
    return (width + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
}

/* Where its weights start in the block, with k slices and widths that are padded wherever they come
 * last. */
typedef struct {
    /* For i <= j, the block of W between two arguments: [width i][k][width j]. Only the symmetric
     * part of W matters, so we keep W symmetric and drop the blocks below. */
    size_t pairs[LTLFC_MAX_ARITY][LTLFC_MAX_ARITY];
    size_t linear[LTLFC_MAX_ARITY]; /* [k][width i] */
    size_t bias, output;            /* [k] each */
} TensorWeights;

/* The distinct vectors of one argument, padded with zeros to `stride`. */
typedef struct {
    float *vectors;
    float *gradients; /* NULL if none is wanted */
    size_t count, width, stride;
} Operand;

typedef struct {
    uint32_t arity;
    size_t slices;
    const float *weights;
    float *gradient;
    const TensorWeights *at;
    Operand operands[LTLFC_MAX_ARITY];

    bool grid;                  /* a line for each vector of the first argument, along the second */
    size_t cells;               /* of the whole grid, or of the list */
    uint32_t *rows;             /* of the list: [cells][arity], into the operands */
    size_t lines, length, span; /* span is the padded length */
    float *truths, *gradients;  /* [lines][span]; gradients are 0 past a line's end */

    /* What the forward pass keeps for the backward one, which writes gradients over it. */
    float *projections[LTLFC_MAX_ARITY][LTLFC_MAX_ARITY]; /* x_i W_ij: [vectors i][k][width j] */
    float *own[LTLFC_MAX_ARITY]; /* what each argument adds alone: [k][vectors i] */
    float *transposed;           /* a grid's second argument: [width][span] */
    float *projection_gradient;  /* a list's, for one pair of different arguments at a time */
    float *hidden;               /* [lines][k][span] */
} TensorPass;

typedef struct {
    void (*forward)(const TensorPass *pass), (*backward)(const TensorPass *pass);
    /* to = factor * from, over a padded count. */
    void (*scale)(float *to, float factor, const float *from, size_t count);
} TheoryKernels;

extern const TheoryKernels SIMD_NAMES(theory_kernels);

#endif
