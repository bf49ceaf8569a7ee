/* Part of a Backend: convolutions in one or two dimensions, and dense layers.
 *
 * All are one sum, output[channel][place] = bias + weights[channel][k] * input[origin + tap k],
 * where a place is a position in a group. A dense layer has one place for each group. Each kernel
 * holds a tile of sums in registers and loads only the tile's two edges for each step of
 * multiply-adds. The tiles' sizes are constants and the layer's are not, so any shape runs well. */
#ifndef NN_WEIGHTED_KERNELS_H
#define NN_WEIGHTED_KERNELS_H

#include "nn/relu.h"
#include "simd/shuffle.h"
#include "simd/tiles.h"

enum {
    TILE_SUMS = REGISTERS * 3 / 4,
    TILE_LONG = 6,
    TILE_SHORT = 4,
    /* Gradients are gathered into bands of this many vectors, which stay in the nearest cache. */
    BAND_VECTORS = 24 * 1024 / sizeof(lanes),
    BAND_PLACES = 256,
};

typedef lanes Tile[TILE_LONG][TILE_SHORT];

/* Calls function(n, ...) with n as a constant, for n up to `most`. */
#define CALL_CASE(number, most, function, ...) \
    case number:                               \
        if ((number) <= (most))                \
            function(number, __VA_ARGS__);     \
        break;
#define CALL_WITH_CONSTANT(n, most, ...) \
    switch (n) {                         \
        CALL_CASE(1, most, __VA_ARGS__)  \
        CALL_CASE(2, most, __VA_ARGS__)  \
        CALL_CASE(3, most, __VA_ARGS__)  \
        CALL_CASE(4, most, __VA_ARGS__)  \
        CALL_CASE(5, most, __VA_ARGS__)  \
        CALL_CASE(6, most, __VA_ARGS__)  \
    }

INLINE size_t at_most(size_t count, size_t most) {
    return count < most ? count : most;
}

/* The next of the fewest, most even pieces of at most `most` that cover what is left. Nine are
 * better done as 3 + 3 + 3 than as 4 + 4 + 1, since a small tile waits on its own sums. */
INLINE size_t next_piece(size_t left, size_t most) {
    if (left > most * most)
        return most;
    const uint32_t pieces = (uint32_t)(left + most - 1) / (uint32_t)most;
    return (uint32_t)(left + pieces - 1) / pieces;
}

/* A run of places. Offsets count floats. */
typedef struct {
    size_t left, count;     /* in the flow after these, and here */
    size_t group, position; /* of the next */
    size_t inputs[BAND_PLACES], outputs[BAND_PLACES];
} Places;

INLINE void start_places(const Flow *flow, Places *places) {
    places->left = flow->groups * shape_area(flow->stage->output);
    places->group = places->position = 0;
}

INLINE void take_places(const Stage *stage, size_t count, Places *places) {
    size_t group = places->group, position = places->position, area = shape_area(stage->output);
    size_t input_size = shape_size(stage->padded), output_size = shape_size(stage->output);
    for (size_t i = 0; i < count; i++) {
        places->inputs[i] = group * input_size * LANES + stage->origins[position];
        places->outputs[i] = (group * output_size + position) * LANES;
        if (++position == area)
            position = 0, group++;
    }
    places->group = group;
    places->position = position;
    places->count = count;
    places->left -= count;
}

INLINE void clear_tile(int rows, int columns, Tile sums) {
    FOR_UNROLLED (int i = 0; i < rows; i++)
        FOR_UNROLLED (int j = 0; j < columns; j++)
            sums[i][j] = splat(0);
}

/* sums[i][j] += ROW(i) * COLUMN(j). The shorter edge is the one that stays in registers. */
#define MULTIPLY_ADD(rows, columns, sums, ROW, COLUMN)                       \
    do {                                                                     \
        lanes edge[TILE_SHORT];                                              \
        if ((rows) < (columns)) {                                            \
            FOR_UNROLLED (int i = 0; i < (rows); i++)                        \
                edge[i] = ROW;                                               \
            FOR_UNROLLED (int j = 0; j < (columns); j++) {                   \
                lanes other = COLUMN;                                        \
                FOR_UNROLLED (int i = 0; i < (rows); i++)                    \
                    (sums)[i][j] = accumulate((sums)[i][j], edge[i], other); \
            }                                                                \
        } else {                                                             \
            FOR_UNROLLED (int j = 0; j < (columns); j++)                     \
                edge[j] = COLUMN;                                            \
            FOR_UNROLLED (int i = 0; i < (rows); i++) {                      \
                lanes other = ROW;                                           \
                FOR_UNROLLED (int j = 0; j < (columns); j++)                 \
                    (sums)[i][j] = accumulate((sums)[i][j], other, edge[j]); \
            }                                                                \
        }                                                                    \
    } while (0)

/* Keeps an address in a register of its own, where the compiler would derive it at each use. */
INLINE const float *pinned(const float *address) {
    __asm__("" : "+r"(address));
    return address;
}

/* Forward: tiles of places by output channels. */

INLINE void forward_tile(int channels, int count, const Flow *flow, const Places *places,
                         size_t channel) {
    const Stage *stage = flow->stage;
    const size_t fan_in = stage->fan_in;
    const float *biases = flow->parameters + stage_weight_count(stage) + channel;
    const float *windows[TILE_LONG], *weights[TILE_SHORT];
    Tile sums;
    FOR_UNROLLED (int j = 0; j < channels; j++)
        weights[j] = pinned(flow->parameters + (channel + j + 1) * fan_in);
    FOR_UNROLLED (int i = 0; i < count; i++) {
        windows[i] = pinned(flow->input + places->inputs[i]);
        FOR_UNROLLED (int j = 0; j < channels; j++)
            sums[i][j] = splat(biases[j]);
    }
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
            store(place + j * plane, maximum(least, sums[i][j]));
    }
}

INLINE void forward_places(int count, const Flow *flow, const Places *places) {
    size_t outputs = flow->stage->output.channels, most = at_most(TILE_SUMS / count, TILE_SHORT);
    for (size_t channel = 0, channels; channel < outputs; channel += channels) {
        channels = next_piece(outputs - channel, most);
        CALL_WITH_CONSTANT(channels, most, forward_tile, count, flow, places, channel)
    }
}

VECTOR_CODE static void weighted_forward(const Flow *flow) {
    size_t channels = next_piece(flow->stage->output.channels, TILE_SHORT);
    size_t most = at_most(TILE_SUMS / channels, TILE_LONG);
    Places places;
    for (start_places(flow, &places); places.left;) {
        take_places(flow->stage, next_piece(places.left, most), &places);
        CALL_WITH_CONSTANT(places.count, TILE_LONG, forward_places, flow, &places)
    }
}

/* Backward. Both gradients start by gathering grad_output through the ReLU: a channel apart, it
 * would crowd a few sets of the cache. */

/* The gradient of the input: tiles of places by taps, summed over a band of output channels. */

typedef struct {
    size_t first, count; /* channels */
    lanes values[BAND_VECTORS];
} Band;

INLINE void spread_tile(int taps, int count, const Flow *flow, const Band *band,
                        float *const *windows, size_t first_tap) {
    const size_t fan_in = flow->stage->fan_in;
    const float *weights = flow->parameters + band->first * fan_in + first_tap;
    const lanes *grads = band->values, *end = grads + band->count * count;
    Tile sums;
    clear_tile(count, taps, sums);
    do {
        MULTIPLY_ADD(count, taps, sums, grads[i], splat(weights[j]));
        weights += fan_in;
    } while ((grads += count) < end);
    FOR_UNROLLED (int j = 0; j < taps; j++) {
        size_t tap = flow->stage->taps[first_tap + j];
        FOR_UNROLLED (int i = 0; i < count; i++)
            store(windows[i] + tap, load(windows[i] + tap) + sums[i][j]);
    }
}

INLINE void spread_places(int count, const Flow *shared, const Places *places) {
    const Flow flow = *shared; /* which no store can then change */
    const size_t outputs = flow.stage->output.channels, fan_in = flow.stage->fan_in;
    const size_t plane = shape_area(flow.stage->output) * LANES;
    const int taps = (int)at_most(TILE_SUMS / count, TILE_SHORT);
    const lanes least = relu_floor(flow.stage);
    float *windows[TILE_LONG];
    FOR_UNROLLED (int i = 0; i < count; i++)
        windows[i] = flow.grad_input + places->inputs[i];
    Band band;
    for (band.first = 0; band.first < outputs; band.first += band.count) {
        band.count = at_most(outputs - band.first, BAND_VECTORS / TILE_LONG);
        for (size_t c = 0; c < band.count; c++)
            FOR_UNROLLED (int i = 0; i < count; i++)
                band.values[c * count + i] = gradient_before_relu(
                    &flow, least, (band.first + c) * plane + places->outputs[i]);
        size_t tap = 0;
        for (; tap + taps <= fan_in; tap += taps)
            spread_tile(taps, count, &flow, &band, windows, tap);
        for (; tap < fan_in; tap++)
            spread_tile(1, count, &flow, &band, windows, tap);
    }
}

VECTOR_CODE static void add_input_gradient(const Flow *flow) {
    Places places;
    for (start_places(flow, &places); places.left;) {
        take_places(flow->stage, next_piece(places.left, TILE_SUMS / TILE_SHORT), &places);
        CALL_WITH_CONSTANT(places.count, TILE_SUMS / TILE_SHORT, spread_places, flow, &places)
    }
}

/* The gradient of the weights: tiles of output channels by taps, summed over a band of places. */

/* Adds all the lanes of each vector to one of `count` totals. */
INLINE void add_lanes(int count, const lanes *vectors, float *totals) {
    if (count == 4)
        add_sums_of_four(vectors, totals);
    else
        FOR_UNROLLED (int j = 0; j < count; j++)
            totals[j] += sum_lanes(vectors[j]);
}

INLINE void correlate_tile(int taps, int channels, const Flow *flow, const Places *places,
                           const Band *band, size_t first_tap) {
    const float *inputs[TILE_SHORT];
    FOR_UNROLLED (int j = 0; j < taps; j++)
        inputs[j] = pinned(flow->input + flow->stage->taps[first_tap + j]);
    const lanes *grads = band->values;
    const size_t *origins = places->inputs + places->count;
    ptrdiff_t place = -(ptrdiff_t)places->count;
    Tile sums;
    clear_tile(channels, taps, sums);
    do {
        size_t origin = origins[place];
        MULTIPLY_ADD(channels, taps, sums, grads[i], load(inputs[j] + origin));
        grads += channels;
    } while (++place);
    const size_t fan_in = flow->stage->fan_in;
    float *totals = flow->grad_parameters + band->first * fan_in + first_tap;
    FOR_UNROLLED (int i = 0; i < channels; i++)
        add_lanes(taps, sums[i], totals + i * fan_in);
}

INLINE void correlate_channels(int channels, const Flow *shared, const Places *places,
                               size_t first) {
    const Flow flow = *shared;
    const size_t fan_in = flow.stage->fan_in, plane = shape_area(flow.stage->output) * LANES;
    const lanes least = relu_floor(flow.stage);
    float *grad_biases = flow.grad_parameters + stage_weight_count(flow.stage) + first;
    Band band;
    band.first = first;
    lanes totals[TILE_LONG];
    FOR_UNROLLED (int i = 0; i < channels; i++)
        totals[i] = splat(0);
    for (size_t place = 0; place < places->count; place++)
        FOR_UNROLLED (int i = 0; i < channels; i++)
            totals[i] += band.values[place * channels + i] =
                gradient_before_relu(&flow, least, (first + i) * plane + places->outputs[place]);
    FOR_UNROLLED (int i = 0; i < channels; i++)
        grad_biases[i] += sum_lanes(totals[i]);
    for (size_t tap = 0; tap < fan_in; tap += TILE_SHORT) {
        CALL_WITH_CONSTANT(at_most(fan_in - tap, TILE_SHORT), TILE_SHORT, correlate_tile, channels,
                           &flow, places, &band, tap)
    }
}

VECTOR_CODE static void add_parameter_gradient(const Flow *flow) {
    enum { MOST_CHANNELS = TILE_SUMS / TILE_SHORT };
    const size_t outputs = flow->stage->output.channels;
    const size_t most = at_most(BAND_VECTORS / next_piece(outputs, MOST_CHANNELS), BAND_PLACES);
    Places places;
    for (start_places(flow, &places); places.left;) {
        take_places(flow->stage, next_piece(places.left, most), &places);
        for (size_t channel = 0, channels; channel < outputs; channel += channels) {
            channels = next_piece(outputs - channel, MOST_CHANNELS);
            CALL_WITH_CONSTANT(channels, MOST_CHANNELS, correlate_channels, flow, &places, channel)
        }
    }
}

VECTOR_CODE static void weighted_backward(const Flow *flow) {
    add_parameter_gradient(flow);
    if (!flow->grad_input)
        return;
    memset(flow->grad_input, 0, flow->groups * shape_size(flow->stage->padded) * sizeof(lanes));
    add_input_gradient(flow);
}

#endif
