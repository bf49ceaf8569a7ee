/* The ReLU that may follow a layer is part of that layer's kernels. */
#ifndef NN_RELU_H
#define NN_RELU_H

#include "nn/backend.h"
#include "simd/vector.h"

/* maximum(relu_floor(stage), x) applies its ReLU, or nothing. It takes no branch, since one
 * after a tile's loop makes GCC spill the sums inside it. */
INLINE lanes relu_floor(const Stage *stage) {
    return splat(stage->floor);
}

/* `least` is the relu_floor, and `offset` counts floats of the output. */
INLINE lanes gradient_before_relu(const Flow *flow, lanes least, size_t offset) {
    return keep_where(MASK(load(flow->output + offset) > least), load(flow->grad_output + offset));
}

#endif
