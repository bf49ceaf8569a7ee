/* Part of a Backend: a weighted layer's gradients. Both start by gathering a band of grad_output
 * through the ReLU: a channel apart, it would crowd a few sets of the cache. */
#ifndef NN_WEIGHTED_BACKWARD_H
#define NN_WEIGHTED_BACKWARD_H

#include "nn/weighted_tiles.h"
#include "simd/shuffle.h"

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

typedef struct {
    size_t first, count; /* channels */
    lanes values[BAND_VECTORS];
} Band;

/* The gradient of the input: tiles of places by taps, summed over a band of output channels. */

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
    if (count % 4 == 0)
        FOR_UNROLLED (int j = 0; j < count; j += 4)
            add_sums_of_four(vectors + j, totals + j);
    else
        FOR_UNROLLED (int j = 0; j < count; j++)
            totals[j] += sum_lanes(vectors[j]);
}

INLINE void correlate_tile(int taps, int channels, const Flow *flow, const Places *places,
                           const Band *band, size_t first_tap) {
    const float *inputs[2 * TILE_SHORT];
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
    size_t tap = 0;
    for (; 2 * TILE_SHORT * channels <= TILE_SUMS && tap + 2 * TILE_SHORT <= fan_in;
         tap += 2 * TILE_SHORT)
        correlate_tile(2 * TILE_SHORT, channels, &flow, places, &band, tap);
    for (; tap < fan_in; tap += TILE_SHORT) {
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
