/* The vector code, compiled once for each instruction set.
 *
 * Layers work on groups of inputs, one input in each lane of a vector, so that a layer with three
 * channels fills its vectors as well as one with sixty-four. Activations and their gradients are
 * [group][channel][row][column][lane], aligned to a vector. */
#ifndef NN_BACKEND_H
#define NN_BACKEND_H

#include "nn/stage.h"
#include "nn/tensors.h"
#include "simd/dispatch.h"

/* Some consecutive groups, on their way through one stage. */
typedef struct {
    const Stage *stage;
    size_t groups;
    const float *parameters; /* the stage's own */
    const float *input;      /* with its border */
    float *output;

    const float *grad_output;
    float *grad_parameters; /* to add to */
    float *grad_input;      /* to set, with its border; NULL if it is not wanted */

    /* For dropout. */
    const NetBatch *batch;
    size_t stage_number, first_input;
} Flow;

/* Both see to the layer's ReLU. */
typedef struct {
    void (*forward)(const Flow *flow);
    void (*backward)(const Flow *flow);
} Kernels;

/* One step of Adam or RMSProp: after the moments have taken in the gradient, each parameter falls
 * by rate * first / (sqrt(second + inner_epsilon) + outer_epsilon), and by `shrink` of itself. */
typedef struct {
    float *parameters;
    const float *gradient;
    float *first, *second; /* the gradient stands in for a `first` of NULL */
    float first_decay, second_decay, rate, inner_epsilon, outer_epsilon, shrink;
} Descent;

typedef struct {
    size_t lane_count;
    Kernels layers[LAYER_KIND_COUNT];
    /* Takes an input for every lane, then as many again to fetch into the cache. */
    void (*load_group)(const void *const *inputs, Shape shape, InputFormat format, float *group);
    void (*descend)(Descent descent, size_t count);
    /* As gradient_collect. */
    void (*collect)(float *total, float *part, size_t count);
} Backend;

extern const Backend SIMD_NAMES(nn_backend);

#endif
