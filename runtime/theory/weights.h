/* All that a theory learns, as one padded block for the kernels and the optimiser, and as the
 * named tensors of the paper for starting values and files. */
#ifndef THEORY_WEIGHTS_H
#define THEORY_WEIGHTS_H

#include "base/safetensors.h"
#include "ltlfc_theory.h"

/* Where a symbol's weights start in the block. With k units in the first layer, and widths that
 * are padded wherever they come last: */
typedef struct {
    /* For i <= j, the block of a tensor network's W between two arguments: [width i][k][width j].
     * Only the symmetric part of W matters, so we keep W symmetric and drop the blocks below. */
    size_t pairs[LTLFC_MAX_ARITY][LTLFC_MAX_ARITY];
    /* A predicate's first layer is [k][width i]; a function's is [width i][result's width]. */
    size_t linear[LTLFC_MAX_ARITY];
    size_t dense[LTLFC_MAX_LAYERS + 1]; /* from 1: [units][inputs]; the last has one unit */
    size_t bias[LTLFC_MAX_LAYERS + 1];  /* a tensor network has only the first */
} SymbolWeights;

#define NOT_LEARNED UINT32_MAX

typedef struct {
    StoredTensor stored; /* without data */
    size_t count;
    uint32_t *places; /* of each element in the block, or NOT_LEARNED */
    bool symmetric;   /* in its last two axes */
    bool uniform;     /* starts uniform on [0, 1), */
    double deviation; /* or else normal */
} NamedWeights;

typedef struct {
    size_t count;
    float *values, *gradient;
    size_t *domains; /* where each one's learned constants start, a padded row each */
    SymbolWeights *functions, *predicates;
    VEC(NamedWeights) named; /* each domain's constants first, in order */
    Arena arena;
} Weights;

/* Release the weights either way. */
bool weights_init(Weights *weights, const ltlfc_theory *theory, Error *error);
void weights_free(Weights *weights);

void weights_randomise(Weights *weights, uint64_t seed);
/* Between the block and one tensor's elements, of which those not learned are left alone. */
void weights_import(Weights *weights, const NamedWeights *named, const float *elements);
void weights_export(const Weights *weights, const NamedWeights *named, float *elements);

#endif
