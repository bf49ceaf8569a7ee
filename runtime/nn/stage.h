/* A layer, fitted to its input. */
#ifndef NN_STAGE_H
#define NN_STAGE_H

#include "base/layers.h"
#include "nn/shape.h"

/* The positions that one output reads. A dense layer's or a global pool's is the whole input. */
typedef struct {
    uint32_t height, width, stride;
    uint32_t top, left; /* rows and columns of zeros, on both sides of the input */
} Window;

/* Values are [channel][row][column]. Parameters are weights [output channel][fan_in], each laid out
 * like its window, and then a bias for each output channel. */
typedef struct {
    Layer layer;
    Shape input, padded, output; /* the input without its border, and with it */
    Window window;
    float floor;       /* of its outputs: 0 under a ReLU, else minus infinity */
    size_t fan_in;     /* 0 if it is not weighted */
    size_t parameters; /* where its own start in the net's */
    /* Places in the padded input, counted in floats, with a vector for each value. */
    uint32_t *origins; /* for each output position, the start of its window in channel 0 */
    uint32_t *taps;    /* for each of fan_in, how far from there it lies */
} Stage;

static inline size_t stage_weight_count(const Stage *stage) {
    return stage->fan_in * stage->layer.outputs;
}

static inline bool stage_is_padded(const Stage *stage) {
    return stage->window.top || stage->window.left;
}

#endif
