/* Part of a Backend: what reads images. */
#ifndef NN_PIXEL_KERNELS_H
#define NN_PIXEL_KERNELS_H

#include "nn/backend.h"
#include "nn/vector.h"

#include <string.h>

/* A vector's worth of bytes from each image, at `offset`. Transposed as 32-bit words, each lane
 * holds four neighbouring bytes of its own image. */
VECTOR_INLINE void load_block(const uint8_t *const *images, size_t offset, PixelScale pixels,
                              Vector *values) {
    Vector words[LANES], shift = splat(-pixels.mean * pixels.scale);
    FOR_UNROLLED(int lane = 0; lane < LANES; lane++)
    words[lane] = *(const LooseVector *)(images[lane] + offset);
    FOR_UNROLLED(int lane = 0; lane < LANES; lane++)
    __builtin_prefetch(images[LANES + lane] + offset, 0, 2);
    transpose(words);
    FOR_UNROLLED(int i = 0; i < LANES; i++)
    FOR_UNROLLED(int byte = 0; byte < 4; byte++)
    values[4 * i + byte] =
        to_floats(byte_of((Integers)words[i], byte)) * splat(pixels.scale) + shift;
}

VECTOR_FUNCTION void load_images(const uint8_t *const *images, Shape shape, PixelScale pixels,
                                 float *group) {
    enum { BLOCK = sizeof(Vector) };
    size_t size = shape_size(shape), area = size / shape.channels;
    Vector *values = (Vector *)group, block[BLOCK];
    if (size < BLOCK) {
        for (size_t i = 0; i < size; i++)
            for (int lane = 0; lane < LANES; lane++)
                group[(i % shape.channels * area + i / shape.channels) * LANES + lane] =
                    (images[lane][i] - pixels.mean) * pixels.scale;
        return;
    }
    for (size_t next = 0; next < size; next += BLOCK) {
        size_t offset = next + BLOCK <= size ? next : size - BLOCK; /* the last block overlaps */
        load_block(images, offset, pixels, shape.channels == 1 ? values + offset : block);
        if (shape.channels == 1)
            continue;
        size_t channel = offset % shape.channels, position = offset / shape.channels;
        for (size_t i = 0; i < BLOCK; i++) {
            values[channel * area + position] = block[i];
            if (++channel == shape.channels)
                channel = 0, position++;
        }
    }
}

VECTOR_INLINE int32_t word_at(const uint8_t *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

VECTOR_INLINE Integers gather_words(const uint8_t *bytes, const int32_t *offsets) {
#define WORD(lane) word_at(bytes + offsets[lane])
    return (Integers){EACH_LANE(WORD)};
#undef WORD
}

/* Takes values in 0 .. 255. */
VECTOR_INLINE void store_bytes(uint8_t *target, Integers values) {
#if LANES == 8
    typedef short Shorts __attribute__((vector_size(sizeof values)));
    Shorts shorts = __builtin_ia32_packssdw256(values, values);
    Vector words = (Vector)__builtin_ia32_packuswb256(shorts, shorts);
    words = SHUFFLE(words, words, 0, 4, 0, 4, 0, 4, 0, 4);
    memcpy(target, &words, LANES);
#else
    for (int lane = 0; lane < LANES; lane++)
        target[lane] = (uint8_t)values[lane];
#endif
}

/* Where the pixels of one vector come from. */
typedef struct {
    Integers offsets;   /* of the top left of each one's four neighbours */
    Vector right, down; /* how far from there, in 0 .. 1 */
} Samples;

VECTOR_INLINE Samples locate(Shape shape, Vector x, Vector y) {
    x = lesser(larger(x, splat(0)), splat((float)shape.width - 1));
    y = lesser(larger(y, splat(0)), splat((float)shape.height - 1));
    Vector left = to_floats(to_integers(lesser(x, splat((float)shape.width - 2))));
    Vector top = to_floats(to_integers(lesser(y, splat((float)shape.height - 2))));
    Integers pixels = to_integers(top * splat((float)shape.width) + left);
    return (Samples){pixels * (int32_t)shape.channels, x - left, y - top};
}

VECTOR_INLINE Vector between(Vector from, Vector to, Vector fraction) {
    return from + fraction * (to - from);
}

/* The upper neighbours are read as the first bytes of a word and the lower ones as the last, so
 * that no word reaches outside the image. */
VECTOR_INLINE void interpolate(const uint8_t *source, Shape shape, const Samples *samples,
                               uint8_t *target) {
    const int32_t *offsets = (const int32_t *)&samples->offsets;
    int channels = (int)shape.channels, spare = channels == 1 ? 2 : 1;
    const uint8_t *below = source + unforeseen((size_t)shape.width * channels - spare);
    Integers top_left = gather_words(source, offsets), low_left = gather_words(below, offsets);
    Integers top_right = channels == 1 ? top_left : gather_words(source + channels, offsets);
    Integers low_right = channels == 1 ? low_left : gather_words(below + channels, offsets);
    FOR_UNROLLED(int c = 0; c < channels; c++) {
        int next = channels == 1 ? 1 : c;
        Vector upper = between(to_floats(byte_of(top_left, c)), to_floats(byte_of(top_right, next)),
                               samples->right);
        Vector lower = between(to_floats(byte_of(low_left, spare + c)),
                               to_floats(byte_of(low_right, spare + next)), samples->right);
        Integers values = to_integers(between(upper, lower, samples->down) + splat(0.5f));
        if (channels == 1)
            store_bytes(target, values);
        else
            FOR_UNROLLED(int lane = 0; lane < LANES; lane++)
        target[lane * channels + c] = (uint8_t)values[lane];
    }
}

/* Works down strips one vector wide. Samples pass through memory, whence each lane's offset is
 * cheaper to fetch than from a register. */
VECTOR_INLINE void warp_strips(const uint8_t *source, Shape shape, Warp warp, uint8_t *target) {
    enum { ROWS = 32 };
    Samples samples[ROWS];
    for (size_t top = 0; top < shape.height; top += ROWS) {
        size_t rows = shape.height - top < ROWS ? shape.height - top : ROWS;
        for (size_t next = 0; next < shape.width; next += LANES) {
            size_t left = next + LANES <= shape.width ? next : shape.width - LANES;
            Vector columns = (Vector){EACH_LANE((float))} + splat((float)left);
            Vector x = columns * splat(warp.x[0]) + splat(warp.x[2]);
            Vector y = columns * splat(warp.y[0]) + splat(warp.y[2]), row = splat((float)top);
            for (size_t i = 0; i < rows; i++, row += splat(1))
                samples[i] = locate(shape, x + row * splat(warp.x[1]), y + row * splat(warp.y[1]));
            for (size_t i = 0; i < rows; i++)
                interpolate(source, shape, &samples[i],
                            target + ((top + i) * shape.width + left) * shape.channels);
        }
    }
}

VECTOR_FUNCTION void warp_image(const uint8_t *source, Shape shape, const Warp *warp,
                                uint8_t *target) {
    /* Past 2^24 pixels, floats no longer count them exactly. */
    bool fits = shape.width >= LANES && shape.height >= 2 && shape_size(shape) <= 1 << 24;
    if (fits && shape.channels == 1)
        warp_strips(source, (Shape){1, shape.height, shape.width}, *warp, target);
    else if (fits && shape.channels == 3)
        warp_strips(source, (Shape){3, shape.height, shape.width}, *warp, target);
    else
        warp_plainly(source, shape, warp, target);
}

#endif
