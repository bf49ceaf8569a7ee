/* The inside of a Net, for the rest of nn/. */
#ifndef NN_PLAN_H
#define NN_PLAN_H

#include "nn/backend.h"
#include "nn/net.h"

typedef struct {
    Geometry geometry;
    const Kernels *kernels;
    Shape unpadded;    /* what arrives; geometry.input adds an even border of zeros to it */
    size_t parameters; /* where its own start in the block */
} Stage;

/* The first stages run on groups of images, in vector kernels. From the first wide dense layer on
 * they run on matrices with a row per image, in OpenBLAS. */
struct Net {
    const Backend *backend;
    Text description;
    Shape input;
    Stage stages[MAX_LAYERS + 1];
    size_t stage_count, vector_stage_count;
    Tensor tensors[2 * (MAX_LAYERS + 1)];
    size_t tensor_count, parameter_count;
};

/* As net_new, with a backend that this processor can run. */
Net *net_new_on(const Backend *backend, const ltlfc_net *design, Shape input, uint32_t outputs,
                Error *error);

static inline size_t stage_weight_count(const Stage *stage) {
    return stage->geometry.fan_in * stage->geometry.layer.outputs;
}

static inline bool stage_is_padded(const Stage *stage) {
    return shape_size(stage->unpadded) != shape_size(stage->geometry.input);
}

#endif
