/* Part of a Backend: layers that treat each value by itself. */
#ifndef NN_POINT_KERNELS_H
#define NN_POINT_KERNELS_H

#include "nn/backend.h"
#include "nn/dropout.h"
#include "simd/functions.h"

/* Defines name_forward and name_backward, from the value at x and the slope where that is y. */
#define DEFINE_ACTIVATION(name, VALUE, SLOPE)                                   \
    VECTOR_CODE static void name##_forward(const Flow *shared) {                \
        const Flow flow = *shared;                                              \
        const size_t end = flow.groups * shape_size(flow.stage->input) * LANES; \
        for (size_t at = 0; at < end; at += LANES) {                            \
            const lanes x = load(flow.input + at);                              \
            store(flow.output + at, VALUE);                                     \
        }                                                                       \
    }                                                                           \
    VECTOR_CODE static void name##_backward(const Flow *shared) {               \
        const Flow flow = *shared;                                              \
        const size_t end = flow.groups * shape_size(flow.stage->input) * LANES; \
        for (size_t at = 0; at < end; at += LANES) {                            \
            const lanes y = load(flow.output + at);                             \
            store(flow.grad_input + at, load(flow.grad_output + at) * (SLOPE)); \
        }                                                                       \
    }

DEFINE_ACTIVATION(elu, choose(MASK(x > 0), x, exponential(x) - 1), minimum(splat(1), y + 1))
DEFINE_ACTIVATION(tanh, hyperbolic_tangent(x), 1 - y * y)
DEFINE_ACTIVATION(logistic, logistic(x), (1 - y) * y)

typedef uint32_t word_lanes __attribute__((vector_size(sizeof(lanes))));

/* As dropout_keeps. The backward pass draws the same mask again. */
VECTOR_CODE static void drop_out(const Flow *flow, const float *from, float *to) {
    const NetBatch *batch = flow->batch;
    const size_t size = shape_size(flow->stage->input);
    const float rate = flow->stage->layer.rate, gain = 1 / (1 - rate);
    const int32_t threshold = dropout_threshold(rate);
    if (!batch->training) {
        memcpy(to, from, flow->groups * size * sizeof(lanes));
        return;
    }
    for (size_t first = 0; first < flow->groups * LANES; first += LANES) {
        word_lanes keys = {0};
        for (size_t lane = 0, i = flow->first_input + first; lane < LANES && i < batch->count;
             lane++, i++)
            keys[lane] = dropout_key(batch->seed, flow->stage_number,
                                     batch->numbers ? batch->numbers[i] : i);
        for (uint32_t i = 0; i < size; i++, from += LANES, to += LANES) {
            word_lanes bits = keys + i;
            DROPOUT_MIX(bits);
            store(to, keep_where(MASK((int_lanes)bits >= threshold), load(from) * gain));
        }
    }
}

static void dropout_forward(const Flow *flow) {
    drop_out(flow, flow->input, flow->output);
}

static void dropout_backward(const Flow *flow) {
    drop_out(flow, flow->grad_output, flow->grad_input);
}

#endif
