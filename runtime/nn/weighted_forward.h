/* Part of a Backend: a weighted layer's outputs, in tiles of places by channels. */
#ifndef NN_WEIGHTED_FORWARD_H
#define NN_WEIGHTED_FORWARD_H

#include "nn/weighted_tiles.h"

INLINE void forward_tile(int channels, int count, const Flow *flow, const Places *places,
                         size_t channel) {
    const Stage *stage = flow->stage;
    const size_t fan_in = stage->fan_in;
    const float *biases = flow->parameters + stage_weight_count(stage) + channel;
    const float *windows[TILE_LONG], *weights[TILE_SHORT];
    Tile sums;
    FOR_UNROLLED (int j = 0; j < channels; j++)
        weights[j] = pinned(flow->parameters + (channel + j + 1) * fan_in);
    FOR_UNROLLED (int i = 0; i < count; i++)
        windows[i] = pinned(flow->input + places->inputs[i]);
    clear_tile(count, channels, sums);
    /* Counting up to zero saves the loop a register and a comparison. */
    const uint32_t *taps = stage->taps + fan_in;
    ptrdiff_t k = -(ptrdiff_t)fan_in;
    do {
        size_t tap = taps[k];
        MULTIPLY_ADD(count, channels, sums, load(windows[i] + tap), splat(weights[j][k]));
    } while (++k);
    const size_t plane = shape_area(stage->output) * LANES;
    float *output = flow->output + channel * plane;
    const lanes least = relu_floor(stage);
    FOR_UNROLLED (int i = 0; i < count; i++) {
        float *place = output + places->outputs[i];
        FOR_UNROLLED (int j = 0; j < channels; j++)
            store(place + j * plane, maximum(least, sums[i][j] + biases[j]));
    }
}

/* A function for each size. Where they share one, GCC merges their endings and moves sums about. */
#define FORWARD_TILE(count, channels) forward_##count##_by_##channels
#define DEFINE_FORWARD_TILE(count, channels)                                                      \
    VECTOR_CODE static void FORWARD_TILE(count, channels)(const Flow *flow, const Places *places, \
                                                          size_t channel) {                       \
        if ((count) * (channels) <= TILE_SUMS)                                                    \
            forward_tile(channels, count, flow, places, channel);                                 \
    }
#define LIST_FORWARD_TILE(count, channels) [count][channels] = FORWARD_TILE(count, channels),
#define EACH_WIDTH(F, count) F(count, 1) F(count, 2) F(count, 3) F(count, 4)
#define EACH_TILE(F) \
    EACH_WIDTH(F, 1) \
    EACH_WIDTH(F, 2) EACH_WIDTH(F, 3) EACH_WIDTH(F, 4) EACH_WIDTH(F, 5) EACH_WIDTH(F, 6)

EACH_TILE(DEFINE_FORWARD_TILE)

static void (*const FORWARD_TILES[TILE_LONG + 1][TILE_SHORT + 1])(const Flow *, const Places *,
                                                                  size_t) = {
    EACH_TILE(LIST_FORWARD_TILE)};

VECTOR_CODE static void weighted_forward(const Flow *flow) {
    const size_t outputs = flow->stage->output.channels, widest = next_piece(outputs, TILE_SHORT);
    const size_t most = at_most(TILE_SUMS / widest, TILE_LONG);
    Places places;
    for (start_places(flow, &places); places.left;) {
        take_places(flow->stage, next_piece(places.left, most), &places);
        for (size_t channel = 0, channels; channel < outputs; channel += channels) {
            channels = at_most(outputs - channel, widest);
            FORWARD_TILES[places.count][channels](flow, &places, channel);
        }
    }
}

#endif
