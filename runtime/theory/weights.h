/* All that a theory learns, as one block for the kernels and the optimiser, and as named tensors
 * for starting values and files. */
#ifndef THEORY_WEIGHTS_H
#define THEORY_WEIGHTS_H

#include "base/safetensors.h"
#include "nn/net.h"
#include "theory/data.h"
#include "theory/tensor_pass.h"

/* Where a learned symbol's weights are in the block. */
typedef struct {
    TensorWeights tensor;
    Net *net; /* for any other grounding, */
    Shape input;
    size_t start; /* whose parameters follow one another from here */
} SymbolWeights;

typedef struct {
    StoredTensor stored; /* without data */
    size_t count;
    uint32_t *places; /* of each element in the block */
    bool symmetric;   /* in its last two axes */
    double deviation; /* of its normal starting values; NAN if its net chooses them */
} NamedWeights;

typedef struct {
    const Data *data;
    size_t count;
    float *values, *gradient;
    size_t *domains; /* where each one's learned constants start, in order and in standard units */
    SymbolWeights *functions, *predicates;
    VEC(NamedWeights) named; /* of the symbols */
    Arena arena;
} Weights;

/* They start at zero. Release the weights either way. */
bool weights_init(Weights *weights, const Data *data, Error *error);
void weights_free(Weights *weights);

void weights_randomise(Weights *weights, uint64_t seed);
/* Between the block and one tensor's elements. */
void weights_import(Weights *weights, const NamedWeights *named, const float *elements);
void weights_export(const Weights *weights, const NamedWeights *named, float *elements);

/* Gives the rows of learned constants their vectors from the block. */
void weights_place_constants(const Weights *weights);

#endif
