/* Direct convolution, for generated code to specialise with DEFINE_CONVOLUTION.
 *
 * Each kernel holds a tile of up to twelve sums in registers, and loads only the tile's two edges
 * for each step of multiply-adds. With the Filter constant, the compiler chooses the tiles, unrolls
 * a row of the window and folds the weights' offsets. The image's size stays a run-time value. */
#ifndef NN_CONVOLUTION_H
#define NN_CONVOLUTION_H

#include "nn/backend.h"
#include "nn/vector.h"

enum {
    TILE_SUMS = 12,
    TILE_SIDE = 5,
    BAND_POSITIONS = 256, /* the weights' gradient works in bands that stay in the cache */
};

typedef struct {
    int size, inputs, outputs; /* the window's side, and the channels; 0 if not known yet */
} Filter;

typedef struct {
    int places, channels; /* places are output positions, or columns of the window */
} Tile;

/* A Geometry in plain numbers, constant wherever the Filter is. */
typedef struct {
    size_t size, inputs, outputs, fan_in;
    size_t input_width, input_area, output_area;
} Sizes;

VECTOR_INLINE Sizes sizes_of(Filter filter, const Geometry *g) {
    size_t size = filter.size ? (size_t)filter.size : g->layer.size;
    size_t inputs = filter.inputs ? (size_t)filter.inputs : g->input.channels;
    return (Sizes){.size = size,
                   .inputs = inputs,
                   .outputs = filter.outputs ? (size_t)filter.outputs : g->output.channels,
                   .fan_in = inputs * size * size,
                   .input_width = g->input.width,
                   .input_area = (size_t)g->input.height * g->input.width,
                   .output_area = (size_t)g->output.height * g->output.width};
}

/* The side of the fewest tiles of at most `most` that cover `count`; 1 if that is not known. */
VECTOR_INLINE int tile_side(int count, int most) {
    int tiles = (count + most - 1) / most;
    return count ? (count + tiles - 1) / tiles : 1;
}

VECTOR_INLINE Tile position_tile(int channels) {
    int side =
        channels % 3 == 0 && channels % 4 != 0 ? tile_side(channels, 3) : tile_side(channels, 4);
    return (Tile){side == 4 ? 3 : 4, side};
}

/* How many of the positions left the next tile takes: `most`, one fewer, or one. Nine are better
 * done as 3 + 3 + 3 than as 4 + 4 + 1, since a small tile waits on its own sums. */
VECTOR_INLINE int next_places(size_t left, int most) {
    size_t fewer = (size_t)most - 1;
    if (left % (size_t)most == 0 || left > fewer * fewer)
        return most;
    return left >= fewer ? most - 1 : 1;
}

/* sums[i][j] += places[i][offset] * weights[j * step]. The shorter edge is loaded first, so that
 * everything fits in sixteen registers. */
VECTOR_INLINE void multiply_add(Tile tile, Vector sums[][TILE_SIDE], const Vector *const *places,
                                size_t offset, const float *weights, size_t step) {
    Vector edge[TILE_SIDE];
    if (tile.places < tile.channels) {
        UNROLLED for (int i = 0; i < tile.places; i++) edge[i] = places[i][offset];
        UNROLLED for (int j = 0; j < tile.channels; j++) {
            Vector weight = splat(weights[j * step]);
            UNROLLED for (int i = 0; i < tile.places; i++) sums[i][j] += edge[i] * weight;
        }
    } else {
        UNROLLED for (int j = 0; j < tile.channels; j++) edge[j] = splat(weights[j * step]);
        UNROLLED for (int i = 0; i < tile.places; i++) {
            Vector value = places[i][offset];
            UNROLLED for (int j = 0; j < tile.channels; j++) sums[i][j] += value * edge[j];
        }
    }
}

VECTOR_INLINE void forward_tile(Filter filter, Tile tile, const Geometry *g, size_t position,
                                size_t channel, const float *parameters, const Vector *input,
                                Vector *output) {
    Sizes s = sizes_of(filter, g);
    const float *weights = parameters + channel * s.fan_in;
    const float *biases = parameters + s.outputs * s.fan_in + channel;
    const Vector *windows[TILE_SIDE];
    Vector sums[TILE_SIDE][TILE_SIDE];
    UNROLLED for (int i = 0; i < tile.places; i++) {
        windows[i] = input + g->origins[position + i];
        UNROLLED for (int j = 0; j < tile.channels; j++) sums[i][j] = splat(biases[j]);
    }
    for (size_t source = 0; source < s.inputs; source++) {
        size_t row = source * s.input_area;
        ROLLED for (size_t y = 0; y < s.size; y++, row += s.input_width, weights += s.size) {
            UNROLLED for (int x = 0; x < filter.size; x++)
                multiply_add(tile, sums, windows, row + x, weights + x, s.fan_in);
            for (size_t x = filter.size; x < s.size; x++)
                multiply_add(tile, sums, windows, row + x, weights + x, s.fan_in);
        }
    }
    Vector least = relu_floor(g->layer.relu);
    UNROLLED for (int j = 0; j < tile.channels; j++) UNROLLED for (int i = 0; i < tile.places; i++)
        output[(channel + j) * s.output_area + position + i] = larger(least, sums[i][j]);
}

/* Spreads the gradient of some output positions over their windows in some input channels. */
VECTOR_INLINE void input_gradient_tile(Filter filter, Tile tile, const Geometry *g, size_t position,
                                       size_t channel, const float *parameters,
                                       const Vector *grad_output, Vector *grad_input) {
    Sizes s = sizes_of(filter, g);
    const float *weights = parameters + channel * s.size * s.size;
    const Vector *sources[TILE_SIDE];
    Vector *windows[TILE_SIDE], sums[TILE_SIDE][TILE_SIDE];
    UNROLLED for (int i = 0; i < tile.places; i++) {
        sources[i] = grad_output + position + i;
        windows[i] = grad_input + channel * s.input_area + g->origins[position + i];
    }
    ROLLED for (size_t row = 0; row < s.size * s.input_width; row += s.input_width) {
        ROLLED for (size_t tap = row; tap < row + s.size; tap++, weights++) {
            UNROLLED for (int j = 0; j < tile.channels; j++)
                UNROLLED for (int i = 0; i < tile.places; i++) sums[i][j] =
                    windows[i][j * s.input_area + tap];
            ROLLED for (size_t k = 0; k < s.outputs; k++) multiply_add(
                tile, sums, sources, k * s.output_area, weights + k * s.fan_in, s.size * s.size);
            UNROLLED for (int j = 0; j < tile.channels; j++)
                UNROLLED for (int i = 0; i < tile.places; i++) windows[i][j * s.input_area + tap] =
                    sums[i][j];
        }
    }
}

typedef enum { SWEEP_FORWARD, SWEEP_BACKWARD } Sweep;

/* A few positions, in all the channels that the sweep writes. */
VECTOR_INLINE void sweep_channels(Sweep sweep, Filter filter, Tile tile, const Geometry *g,
                                  size_t position, const float *parameters, const Vector *from,
                                  Vector *to) {
    Sizes s = sizes_of(filter, g);
    size_t count = sweep == SWEEP_FORWARD ? s.outputs : s.inputs;
    Tile rest = {tile.places, (int)(count % tile.channels)};
    size_t whole = count - rest.channels;
    ROLLED for (size_t channel = 0; channel < whole; channel += tile.channels) {
        if (sweep == SWEEP_FORWARD)
            forward_tile(filter, tile, g, position, channel, parameters, from, to);
        else
            input_gradient_tile(filter, tile, g, position, channel, parameters, from, to);
    }
    if (rest.channels && sweep == SWEEP_FORWARD)
        forward_tile(filter, rest, g, position, whole, parameters, from, to);
    else if (rest.channels)
        input_gradient_tile(filter, rest, g, position, whole, parameters, from, to);
}

VECTOR_INLINE void sweep_positions(Sweep sweep, Filter filter, const Geometry *g,
                                   const float *parameters, const Vector *from, Vector *to) {
    Tile full = position_tile(sweep == SWEEP_FORWARD ? filter.outputs : filter.inputs);
    Tile fewer = {full.places - 1, full.channels}, single = {1, 1};
    size_t area = sizes_of(filter, g).output_area;
    for (size_t position = 0; position < area;) {
        int places = next_places(area - position, full.places);
        if (places == full.places)
            sweep_channels(sweep, filter, full, g, position, parameters, from, to);
        else if (places == fewer.places)
            sweep_channels(sweep, filter, fewer, g, position, parameters, from, to);
        else
            sweep_channels(sweep, filter, single, g, position, parameters, from, to);
        position += places;
    }
}

/* Output positions, from `first` to just before `end`. */
typedef struct {
    size_t first, end;
} Band;

/* Neighbouring weights in one row of the window, for some output channels. */
VECTOR_INLINE void weight_gradient_tile(Sizes s, Tile tile, const uint32_t *origins, Band band,
                                        const Vector *input, const Vector *grad_output,
                                        Vector *grad_weights) {
    Vector sums[TILE_SIDE][TILE_SIDE], grads[TILE_SIDE];
    UNROLLED for (int j = 0; j < tile.channels; j++) UNROLLED for (int i = 0; i < tile.places; i++)
        sums[i][j] = grad_weights[j * s.fan_in + i];
    size_t position = band.first;
    ROLLED do {
        const Vector *taps = input + origins[position];
        UNROLLED for (int j = 0; j < tile.channels; j++) grads[j] =
            grad_output[j * s.output_area + position];
        UNROLLED for (int i = 0; i < tile.places; i++)
            UNROLLED for (int j = 0; j < tile.channels; j++) sums[i][j] += taps[i] * grads[j];
    }
    while (++position < band.end)
        ;
    UNROLLED for (int j = 0; j < tile.channels; j++) UNROLLED for (int i = 0; i < tile.places; i++)
        grad_weights[j * s.fan_in + i] = sums[i][j];
}

/* All the weights of a few output channels. */
VECTOR_INLINE void weight_gradient_channels(Sizes s, Tile tile, const uint32_t *origins, Band band,
                                            const Vector *input, const Vector *grad_output,
                                            Vector *grad_weights) {
    Tile rest = {(int)(s.size % tile.places), tile.channels};
    size_t whole = s.size - rest.places;
    for (size_t source = 0; source < s.inputs; source++) {
        const Vector *row = input + source * s.input_area;
        ROLLED for (size_t y = 0; y < s.size; y++, row += s.input_width, grad_weights += s.size) {
            ROLLED for (size_t x = 0; x < whole; x += tile.places) weight_gradient_tile(
                s, tile, origins, band, row + x, grad_output, grad_weights + x);
            if (rest.places)
                weight_gradient_tile(s, rest, origins, band, row + whole, grad_output,
                                     grad_weights + whole);
        }
    }
}

VECTOR_INLINE void weight_gradient(Filter filter, const Geometry *g, const Vector *input,
                                   const Vector *grad_output, Vector *grad_weights) {
    Sizes s = sizes_of(filter, g);
    int columns = tile_side(filter.size, TILE_SIDE), fitting = TILE_SUMS / columns;
    Tile tile = {columns, tile_side(filter.outputs, fitting < 4 ? fitting : 4)};
    Tile rest = {columns, (int)(s.outputs % tile.channels)};
    size_t whole = s.outputs - rest.channels;
    for (Band band = {0, 0}; band.end < s.output_area; band.first = band.end) {
        band.end =
            band.end + BAND_POSITIONS < s.output_area ? band.end + BAND_POSITIONS : s.output_area;
        ROLLED for (size_t channel = 0; channel < whole; channel += tile.channels)
            weight_gradient_channels(s, tile, g->origins, band, input,
                                     grad_output + channel * s.output_area,
                                     grad_weights + channel * s.fan_in);
        if (rest.channels)
            weight_gradient_channels(s, rest, g->origins, band, input,
                                     grad_output + whole * s.output_area,
                                     grad_weights + whole * s.fan_in);
    }
}

/* Defines the Kernels `name`. The other arguments initialise a Filter. */
#define DEFINE_CONVOLUTION(name, ...)                                                            \
    VECTOR_FUNCTION void name##_forward(const Geometry *g, const float *parameters,              \
                                        const float *input, float *output) {                     \
        sweep_positions(SWEEP_FORWARD, (Filter){__VA_ARGS__}, g, parameters,                     \
                        (const Vector *)input, (Vector *)output);                                \
    }                                                                                            \
    VECTOR_FUNCTION void name##_weight_gradient(const Geometry *g, const float *input,           \
                                                const float *grad_output, float *grad_weights) { \
        weight_gradient((Filter){__VA_ARGS__}, g, (const Vector *)input,                         \
                        (const Vector *)grad_output, (Vector *)grad_weights);                    \
    }                                                                                            \
    VECTOR_FUNCTION void name##_input_gradient(const Geometry *g, const float *parameters,       \
                                               const float *input, const float *grad_output,     \
                                               float *grad_input) {                              \
        (void)input;                                                                             \
        sweep_positions(SWEEP_BACKWARD, (Filter){__VA_ARGS__}, g, parameters,                    \
                        (const Vector *)grad_output, (Vector *)grad_input);                      \
    }                                                                                            \
    static const Kernels name = {name##_forward, name##_weight_gradient, name##_input_gradient}

#endif
