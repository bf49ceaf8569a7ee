/* Images as the networks take them: bytes, row by row, with a pixel's channels side by side. */
#ifndef NN_IMAGE_H
#define NN_IMAGE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t channels, height, width;
} Shape;

static inline size_t shape_size(Shape shape) {
    return (size_t)shape.channels * shape.height * shape.width;
}

/* A network sees (byte - mean) * scale, in every channel. */
typedef struct {
    float mean, scale;
} PixelScale;

#endif
