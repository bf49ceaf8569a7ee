/* Part of a Backend: from inputs, each in a row of its own, to a group. */
#ifndef NN_INPUT_KERNELS_H
#define NN_INPUT_KERNELS_H

#include "nn/backend.h"
#include "simd/shuffle.h"

/* Takes a vector's worth of memory from each input. Each lane then holds 32-bit words of its own.
 */
INLINE void load_words(const void *const *inputs, size_t byte, lanes words[LANES]) {
    FOR_UNROLLED (int lane = 0; lane < LANES; lane++)
        words[lane] = load((const char *)inputs[lane] + byte);
    FOR_UNROLLED (int lane = 0; lane < LANES; lane++)
        __builtin_prefetch((const char *)inputs[LANES + lane] + byte, 0, 2);
    transpose(words);
}

INLINE void load_bytes(const void *const *inputs, size_t first, PixelScale pixels, lanes *values) {
    lanes words[LANES];
    load_words(inputs, first, words);
    const float shift = -pixels.mean * pixels.scale;
    FOR_UNROLLED (int i = 0; i < LANES; i++)
        FOR_UNROLLED (int byte = 0; byte < 4; byte++)
            values[4 * i + byte] =
                to_floats(byte_of(to_bits(words[i]), byte)) * pixels.scale + shift;
}

/* For inputs shorter than a block. */
INLINE void load_singly(const void *const *inputs, Shape shape, InputFormat format, float *group) {
    for (size_t position = 0, i = 0; position < shape_area(shape); position++) {
        for (size_t channel = 0; channel < shape.channels; channel++, i++) {
            const PixelScale scale = input_scale(format, channel);
            float *value = group + (channel * shape_area(shape) + position) * LANES;
            for (int lane = 0; lane < LANES; lane++)
                value[lane] = ((format.floats ? ((const float *)inputs[lane])[i]
                                              : (float)((const uint8_t *)inputs[lane])[i]) -
                               scale.mean) *
                              scale.scale;
        }
    }
}

/* Sends values that came side by side to their channels, and scales any floats. */
INLINE void deal_out(const lanes *block, size_t first, size_t count, Shape shape,
                     const PixelScale *scales, lanes *group) {
    size_t channel = (uint32_t)first % shape.channels, position = (uint32_t)first / shape.channels;
    for (size_t i = 0; i < count; i++) {
        lanes value = block[i];
        if (scales)
            value = (value - scales[channel].mean) * scales[channel].scale;
        group[channel * shape_area(shape) + position] = value;
        if (++channel == shape.channels)
            channel = 0, position++;
    }
}

VECTOR_CODE static void load_group(const void *const *inputs, Shape shape, InputFormat format,
                                   float *group) {
    const size_t size = shape_size(shape), count = format.floats ? LANES : sizeof(lanes);
    if (size < count) {
        load_singly(inputs, shape, format, group);
        return;
    }
    lanes *values = (lanes *)group, block[sizeof(lanes)];
    for (size_t next = 0; next < size; next += count) {
        const size_t first = next + count <= size ? next : size - count; /* the last overlaps */
        if (format.floats) {
            load_words(inputs, first * sizeof(float), block);
            deal_out(block, first, count, shape, format.channels, values);
        } else {
            load_bytes(inputs, first, format.pixels, shape.channels == 1 ? values + first : block);
            if (shape.channels > 1)
                deal_out(block, first, count, shape, NULL, values);
        }
    }
}

#endif
