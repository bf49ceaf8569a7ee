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
    /* The gradients work in bands of output positions or channels that stay in the cache. */
    BAND_POSITIONS = 256,
    BAND_CHANNELS = 64,
};

typedef struct {
    int size, inputs, outputs; /* the window's side, and the channels; 0 if not known yet */
} Filter;

/* A Geometry in plain numbers, constant wherever the Filter is. */
typedef struct {
    size_t size, inputs, outputs, fan_in;
    size_t input_width, input_area, output_area;
    const uint32_t *origins;
    bool relu;
    int unrolled; /* the size if it is constant, else 1 */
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
                   .output_area = (size_t)g->output.height * g->output.width,
                   .origins = g->origins,
                   .relu = g->layer.relu,
                   .unrolled = filter.size ? filter.size : 1};
}

/* The side of the fewest tiles of at most `most` that cover `count`; 1 if that is not known. */
VECTOR_INLINE int tile_side(int count, int most) {
    int tiles = (count + most - 1) / most;
    return count ? (count + tiles - 1) / tiles : 1;
}

VECTOR_INLINE void clear_sums(int places, int channels, Vector sums[][TILE_SIDE]) {
    FOR_UNROLLED(int i = 0; i < places; i++)
    FOR_UNROLLED(int j = 0; j < channels; j++)
    sums[i][j] = splat(0);
}

/* sums[i][j] += places[i][offset] * weights[j * step]. The shorter edge is the one that stays in
 * registers, so that everything fits in sixteen. */
VECTOR_INLINE void multiply_add(int positions, int channels, Vector sums[][TILE_SIDE],
                                const Vector *const *places, size_t offset, const float *weights,
                                size_t step) {
    Vector edge[TILE_SIDE];
    if (positions < channels) {
        FOR_UNROLLED(int i = 0; i < positions; i++)
        edge[i] = places[i][offset];
        FOR_UNROLLED(int j = 0; j < channels; j++) {
            Vector weight = splat(weights[j * step]);
            FOR_UNROLLED(int i = 0; i < positions; i++)
            sums[i][j] = accumulate(sums[i][j], edge[i], weight);
        }
    } else {
        FOR_UNROLLED(int j = 0; j < channels; j++)
        edge[j] = splat(weights[j * step]);
        FOR_UNROLLED(int i = 0; i < positions; i++) {
            Vector value = places[i][offset];
            FOR_UNROLLED(int j = 0; j < channels; j++)
            sums[i][j] = accumulate(sums[i][j], value, edge[j]);
        }
    }
}

/* Computes some output positions in some output channels. */
VECTOR_INLINE void forward_tile(const Sizes *s, int positions, int channels, size_t position,
                                size_t channel, const float *parameters, const Vector *input,
                                Vector *output) {
    const float *weights = parameters + channel * s->fan_in;
    const float *biases = parameters + s->outputs * s->fan_in + channel;
    const Vector *windows[TILE_SIDE];
    Vector sums[TILE_SIDE][TILE_SIDE];
    FOR_UNROLLED(int i = 0; i < positions; i++) {
        windows[i] = input + s->origins[position + i];
        FOR_UNROLLED(int j = 0; j < channels; j++)
        sums[i][j] = splat(biases[j]);
    }
    int run = s->unrolled;
    FOR_ROLLED(size_t source = 0; source < s->inputs; source++) {
        size_t row = source * s->input_area;
        FOR_ROLLED(size_t y = 0; y < s->size; y++, row += s->input_width)
        for (size_t x = 0; x < s->size; x += run, weights += run)
            FOR_UNROLLED(int i = 0; i < run; i++)
        multiply_add(positions, channels, sums, windows, row + x + i, weights + i, s->fan_in);
    }
    Vector least = relu_floor(s->relu);
    FOR_UNROLLED(int j = 0; j < channels; j++)
    FOR_UNROLLED(int i = 0; i < positions; i++)
    output[(channel + j) * s->output_area + position + i] = larger(least, sums[i][j]);
}

/* Spreads the gradient of some output positions over their windows in some input channels. That
 * gradient is copied together first: a channel apart, it would crowd a few sets of the cache. */
VECTOR_INLINE void input_gradient_tile(const Sizes *s, int positions, int channels, size_t position,
                                       size_t channel, const float *parameters,
                                       const Vector *grad_output, Vector *grad_input) {
    size_t taps = s->size * s->size;
    Vector grads[BAND_CHANNELS * TILE_SIDE], *windows[TILE_SIDE], sums[TILE_SIDE][TILE_SIDE];
    const Vector *places[TILE_SIDE];
    FOR_UNROLLED(int i = 0; i < positions; i++) {
        places[i] = grads + i;
        windows[i] = grad_input + channel * s->input_area + s->origins[position + i];
    }
    FOR_ROLLED(size_t first = 0; first < s->outputs; first += BAND_CHANNELS) {
        size_t count = s->outputs - first < BAND_CHANNELS ? s->outputs - first : BAND_CHANNELS;
        FOR_ROLLED(size_t k = 0; k < count; k++)
        FOR_UNROLLED(int i = 0; i < positions; i++)
        grads[k * positions + i] = grad_output[(first + k) * s->output_area + position + i];
        const float *weights = parameters + first * s->fan_in + channel * taps;
        FOR_ROLLED(size_t row = 0; row < s->size * s->input_width; row += s->input_width) {
            FOR_ROLLED(size_t tap = row; tap < row + s->size; tap++, weights++) {
                clear_sums(positions, channels, sums);
                FOR_ROLLED(size_t k = 0; k < count; k++)
                multiply_add(positions, channels, sums, places, k * positions,
                             weights + k * s->fan_in, taps);
                FOR_UNROLLED(int j = 0; j < channels; j++) {
                    size_t offset = unforeseen(tap + j * s->input_area);
                    FOR_UNROLLED(int i = 0; i < positions; i++)
                    windows[i][offset] += sums[i][j];
                }
            }
        }
    }
}

/* How many of the positions left the next tile takes: `most`, one fewer, or one. Nine are better
 * done as 3 + 3 + 3 than as 4 + 4 + 1, since a small tile waits on its own sums. */
VECTOR_INLINE int next_positions(size_t left, int most) {
    size_t fewer = (size_t)most - 1;
    if (left % (size_t)most == 0 || left > fewer * fewer)
        return most;
    return left >= fewer ? most - 1 : 1;
}

/* Defines a function that covers with tiles every output position, in every channel that the tiles
 * write: `written` is the field that counts those. */
#define DEFINE_SWEEP(name, tile, written)                                                   \
    VECTOR_INLINE void name##_channels(const Sizes *s, int positions, int channels,         \
                                       size_t position, const float *parameters,            \
                                       const Vector *from, Vector *to) {                    \
        int rest = (int)(s->written % channels);                                            \
        size_t whole = s->written - rest;                                                   \
        FOR_ROLLED(size_t channel = 0; channel < whole; channel += channels)                \
        tile(s, positions, channels, position, channel, parameters, from, to);              \
        if (rest)                                                                           \
            tile(s, positions, rest, position, whole, parameters, from, to);                \
    }                                                                                       \
    VECTOR_INLINE void name(Filter filter, const Geometry *g, const float *parameters,      \
                            const Vector *from, Vector *to) {                               \
        Sizes s = sizes_of(filter, g);                                                      \
        int channels =                                                                      \
            tile_side(filter.written, filter.written % 3 || !(filter.written % 4) ? 4 : 3); \
        int most = channels == 4 ? 3 : 4;                                                   \
        for (size_t position = 0; position < s.output_area;) {                              \
            int positions = next_positions(s.output_area - position, most);                 \
            if (positions == most)                                                          \
                name##_channels(&s, most, channels, position, parameters, from, to);        \
            else if (positions > 1)                                                         \
                name##_channels(&s, most - 1, channels, position, parameters, from, to);    \
            else                                                                            \
                for (size_t channel = 0; channel < s.written; channel++)                    \
                    tile(&s, 1, 1, position, channel, parameters, from, to);                \
            position += positions;                                                          \
        }                                                                                   \
    }

DEFINE_SWEEP(convolve, forward_tile, outputs)
DEFINE_SWEEP(convolve_back, input_gradient_tile, inputs)

/* Neighbouring weights in one row of the window, for some output channels, over the output
 * positions from `first` to just before `end`. */
VECTOR_INLINE void weight_gradient_tile(const Sizes *s, int columns, int channels, size_t first,
                                        size_t end, const Vector *input, const Vector *grad_output,
                                        Vector *grad_weights) {
    Vector sums[TILE_SIDE][TILE_SIDE], grads[TILE_SIDE];
    FOR_UNROLLED(int j = 0; j < channels; j++)
    FOR_UNROLLED(int i = 0; i < columns; i++)
    sums[i][j] = splat(0);
    FOR_ROLLED(size_t position = first; position < end; position++) {
        const Vector *taps = input + s->origins[position];
        FOR_UNROLLED(int j = 0; j < channels; j++)
        grads[j] = grad_output[j * s->output_area + position];
        FOR_UNROLLED(int i = 0; i < columns; i++) {
            Vector value = taps[i];
            FOR_UNROLLED(int j = 0; j < channels; j++)
            sums[i][j] = accumulate(sums[i][j], value, grads[j]);
        }
    }
    FOR_UNROLLED(int j = 0; j < channels; j++)
    FOR_UNROLLED(int i = 0; i < columns; i++)
    grad_weights[j * s->fan_in + i] += sums[i][j];
}

/* All the weights of a few output channels. */
VECTOR_INLINE void weight_gradient_channels(const Sizes *s, int columns, int channels, size_t first,
                                            size_t channel, const Vector *input,
                                            const Vector *grad_output, Vector *grad_weights) {
    size_t end = first + BAND_POSITIONS < s->output_area ? first + BAND_POSITIONS : s->output_area;
    int rest = (int)(s->size % columns);
    size_t whole = s->size - rest;
    grad_output += channel * s->output_area;
    grad_weights += channel * s->fan_in;
    FOR_ROLLED(size_t source = 0; source < s->inputs; source++) {
        const Vector *row = input + source * s->input_area;
        FOR_ROLLED(size_t y = 0; y < s->size; y++, row += s->input_width) {
            FOR_ROLLED(size_t x = 0; x < whole; x += columns)
            weight_gradient_tile(s, columns, channels, first, end, row + x, grad_output,
                                 grad_weights + x);
            if (rest)
                weight_gradient_tile(s, rest, channels, first, end, row + whole, grad_output,
                                     grad_weights + whole);
            grad_weights += s->size;
        }
    }
}

VECTOR_INLINE void correlate(Filter filter, const Geometry *g, const Vector *input,
                             const Vector *grad_output, Vector *grad_weights) {
    Sizes s = sizes_of(filter, g);
    int columns = tile_side(filter.size, TILE_SIDE), fitting = TILE_SUMS / columns;
    int channels = tile_side(filter.outputs, fitting < 4 ? fitting : 4);
    int rest = (int)(s.outputs % channels);
    size_t whole = s.outputs - rest;
    for (size_t first = 0; first < s.output_area; first += BAND_POSITIONS) {
        FOR_ROLLED(size_t channel = 0; channel < whole; channel += channels)
        weight_gradient_channels(&s, columns, channels, first, channel, input, grad_output,
                                 grad_weights);
        if (rest)
            weight_gradient_channels(&s, columns, rest, first, whole, input, grad_output,
                                     grad_weights);
    }
}

/* Defines the three functions of a Kernels: name_forward, name_weight_gradient and
 * name_input_gradient. The other arguments initialise a Filter. A net's first convolution can do
 * without the last function, which is then not compiled. */
#define DEFINE_CONVOLUTION(name, ...)                                                             \
    VECTOR_FUNCTION void name##_forward(const Geometry *g, const float *parameters,               \
                                        const float *input, float *output) {                      \
        convolve((Filter){__VA_ARGS__}, g, parameters, (const Vector *)input, (Vector *)output);  \
    }                                                                                             \
    VECTOR_FUNCTION void name##_weight_gradient(const Geometry *g, const float *input,            \
                                                const float *grad_output, float *grad_weights) {  \
        correlate((Filter){__VA_ARGS__}, g, (const Vector *)input, (const Vector *)grad_output,   \
                  (Vector *)grad_weights);                                                        \
    }                                                                                             \
    __attribute__((unused)) VECTOR_FUNCTION void name##_input_gradient(                           \
        const Geometry *g, const float *parameters, const float *input, const float *grad_output, \
        float *grad_input) {                                                                      \
        (void)input;                                                                              \
        convolve_back((Filter){__VA_ARGS__}, g, parameters, (const Vector *)grad_output,          \
                      (Vector *)grad_input);                                                      \
    }

#endif
