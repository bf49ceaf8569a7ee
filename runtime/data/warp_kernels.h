/* Defines warp_bytes for the including file's SIMD_SET. */
#ifndef DATA_WARP_KERNELS_H
#define DATA_WARP_KERNELS_H

#include "data/augment.h"
#include "simd/shuffle.h"
#include "simd/tiles.h"

#define LANE_NUMBER(lane, unused) (lane)
#define FIRST_OF_FOUR(lane, unused) ((lane)*4 % LANES)

INLINE int32_t word_at(const uint8_t *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

INLINE int_lanes gather_words(const uint8_t *bytes, const int32_t *offsets) {
#define WORD(lane, start) word_at((start) + offsets[lane])
    return (int_lanes){EACH_LANE(WORD, bytes)};
#undef WORD
}

/* Takes values in 0 .. 255. */
INLINE void store_bytes(uint8_t *target, int_lanes values) {
#if SIMD_SET != SIMD_BASELINE
    /* GCC would convert these eight one by one. */
    typedef short Shorts __attribute__((vector_size(sizeof values)));
    Shorts shorts = __builtin_ia32_packssdw256(values, values);
    lanes words = (lanes)__builtin_ia32_packuswb256(shorts, shorts);
    words = SHUFFLE(words, words, FIRST_OF_FOUR, 0);
    memcpy(target, &words, LANES);
#else
    typedef uint8_t Bytes __attribute__((vector_size(LANES)));
    Bytes bytes = __builtin_convertvector(values, Bytes);
    memcpy(target, &bytes, LANES);
#endif
}

/* Where the pixels of one vector come from. */
typedef struct {
    int_lanes offsets; /* of the top left of each one's four neighbours */
    lanes right, down; /* how far from there, in 0 .. 1 */
} Samples;

INLINE Samples locate(Shape shape, lanes x, lanes y) {
    x = minimum(maximum(x, splat(0)), splat((float)shape.width - 1));
    y = minimum(maximum(y, splat(0)), splat((float)shape.height - 1));
    lanes left = to_floats(to_integers(minimum(x, splat((float)shape.width - 2))));
    lanes top = to_floats(to_integers(minimum(y, splat((float)shape.height - 2))));
    int_lanes pixels = to_integers(top * splat((float)shape.width) + left);
    return (Samples){pixels * (int32_t)shape.channels, x - left, y - top};
}

INLINE lanes between(lanes from, lanes to, lanes fraction) {
    return from + fraction * (to - from);
}

/* The upper neighbours are read as the first bytes of a word and the lower ones as the last, so
 * that no word reaches outside the image. */
INLINE void interpolate(const uint8_t *source, Shape shape, const Samples *samples,
                        const Warp *warp, uint8_t *target) {
    const int32_t *offsets = (const int32_t *)&samples->offsets;
    int channels = (int)shape.channels, spare = channels == 1 ? 2 : 1;
    const uint8_t *below = source + unforeseen((size_t)shape.width * channels - spare);
    int_lanes top_left = gather_words(source, offsets), low_left = gather_words(below, offsets);
    int_lanes top_right = channels == 1 ? top_left : gather_words(source + channels, offsets);
    int_lanes low_right = channels == 1 ? low_left : gather_words(below + channels, offsets);
    FOR_UNROLLED (int c = 0; c < channels; c++) {
        int next = channels == 1 ? 1 : c;
        lanes upper = between(to_floats(byte_of(top_left, c)), to_floats(byte_of(top_right, next)),
                              samples->right);
        lanes lower = between(to_floats(byte_of(low_left, spare + c)),
                              to_floats(byte_of(low_right, spare + next)), samples->right);
        lanes value = between(upper, lower, samples->down);
        value = value * warp->gain / (value * warp->bend + 1) + 0.5f;
        int_lanes values = to_integers(minimum(maximum(value, splat(0)), splat(255)));
        if (channels == 1)
            store_bytes(target, values);
        else
            FOR_UNROLLED (int lane = 0; lane < LANES; lane++)
                target[lane * channels + c] = (uint8_t)values[lane];
    }
}

/* Works down strips one vector wide. Samples pass through memory, whence each lane's offset is
 * cheaper to fetch than from a register. */
INLINE void warp_strips(const uint8_t *source, Shape shape, Warp warp, uint8_t *target) {
    enum { ROWS = 32 };
    Samples samples[ROWS];
    for (size_t top = 0; top < shape.height; top += ROWS) {
        size_t rows = shape.height - top < ROWS ? shape.height - top : ROWS;
        for (size_t next = 0; next < shape.width; next += LANES) {
            size_t left = next + LANES <= shape.width ? next : shape.width - LANES;
            lanes columns = (lanes){EACH_LANE(LANE_NUMBER, 0)} + splat((float)left);
            lanes x = columns * splat(warp.x[0]) + splat(warp.x[2]);
            lanes y = columns * splat(warp.y[0]) + splat(warp.y[2]), row = splat((float)top);
            for (size_t i = 0; i < rows; i++, row += splat(1))
                samples[i] = locate(shape, x + row * splat(warp.x[1]), y + row * splat(warp.y[1]));
            for (size_t i = 0; i < rows; i++)
                interpolate(source, shape, &samples[i], &warp,
                            target + ((top + i) * shape.width + left) * shape.channels);
        }
    }
}

VECTOR_CODE bool SIMD_NAME(warp_bytes)(const uint8_t *source, Shape shape, const Warp *warp,
                                       uint8_t *target) {
    /* Past 2^24 pixels, floats no longer count them exactly. */
    if (shape.width < LANES || shape.height < 2 || shape_size(shape) > 1 << 24)
        return false;
    if (shape.channels == 1)
        warp_strips(source, (Shape){1, shape.height, shape.width}, *warp, target);
    else if (shape.channels == 3)
        warp_strips(source, (Shape){3, shape.height, shape.width}, *warp, target);
    return shape.channels == 1 || shape.channels == 3;
}

#endif
