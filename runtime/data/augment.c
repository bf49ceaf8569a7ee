#include "data/augment.h"

enum { PREFETCHED_BYTES = 4096, CACHE_LINE = 64 };

void warp_plainly(const void *source, Shape shape, bool floats, const Warp *warp, void *target) {
    size_t next = 0;
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++) {
            for (uint32_t c = 0; c < shape.channels; c++, next++) {
                float value = warped_value(source, shape, floats, warp, y, x, c);
                if (floats)
                    ((float *)target)[next] = value;
                else
                    ((uint8_t *)target)[next] = (uint8_t)value;
            }
        }
    }
}

void augment_image(const uint8_t *source, Shape shape, Augmentation limits, Random *random,
                   uint8_t *target) {
    /* The warp reads in no order that the processor could foresee. */
    for (size_t i = 0; i < shape_size(shape) && i < PREFETCHED_BYTES; i += CACHE_LINE)
        __builtin_prefetch(source + i);
    Warp warp = draw_warp(shape, limits, random);
    if (!SIMD_BEST(warp_bytes)(source, shape, &warp, target))
        warp_plainly(source, shape, false, &warp, target);
}

void augment_floats(const float *source, Shape shape, Augmentation limits, Random *random,
                    float *target) {
    Warp warp = draw_warp(shape, limits, random);
    warp_plainly(source, shape, true, &warp, target);
}
