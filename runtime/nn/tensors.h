/* What a net works on: its parameters, and a batch of inputs. */
#ifndef NN_TENSORS_H
#define NN_TENSORS_H

#include "nn/shape.h"

#include <stdbool.h>
#include <stddef.h>

/* Part of a block of parameters, named and laid out as in PyTorch's state_dict. */
typedef struct {
    char name[32]; /* "0.weight" */
    uint32_t rank, shape[4];
    size_t offset, count; /* in floats */
} Tensor;

typedef struct {
    const void *const *inputs;
    size_t count;
    InputFormat format;
    bool training;           /* turns dropout on */
    uint64_t seed;           /* of its masks */
    const uint32_t *numbers; /* for each input, what picks its mask; NULL for its place */
} NetBatch;

#endif
