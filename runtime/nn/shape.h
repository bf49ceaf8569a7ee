/* Inputs as the networks take them: row by row, with a position's channels side by side. */
#ifndef NN_SHAPE_H
#define NN_SHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A signal has one row, and a vector is the channels of a single position. */
typedef struct {
    uint32_t channels, height, width;
} Shape;

static inline size_t shape_area(Shape shape) {
    return (size_t)shape.height * shape.width;
}

static inline size_t shape_size(Shape shape) {
    return shape.channels * shape_area(shape);
}

/* A network sees (value - mean) * scale. */
typedef struct {
    float mean, scale;
} PixelScale;

typedef struct {
    bool floats;                /* else bytes */
    PixelScale pixels;          /* for bytes, in every channel */
    const PixelScale *channels; /* for floats, one for each channel; NULL leaves them as they are */
} InputFormat;

static inline PixelScale input_scale(InputFormat format, size_t channel) {
    const PixelScale none = {0, 1};
    return !format.floats ? format.pixels : format.channels ? format.channels[channel] : none;
}

#endif
