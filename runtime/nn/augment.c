#include "nn/augment.h"

#include "nn/backend.h"

#include <math.h>

enum { PREFETCHED_BYTES = 4096 };

static float within(Random *random, float limit) {
    return (float)(2 * random_uniform(random) - 1) * limit;
}

void augment_image(const uint8_t *source, Shape shape, Augmentation limits, Random *random,
                   uint8_t *target) {
    /* The warp reads in no order that the processor could foresee. */
    for (size_t i = 0; i < shape_size(shape) && i < PREFETCHED_BYTES; i += CACHE_LINE)
        __builtin_prefetch(source + i);
    float angle = within(random, limits.rotation), scale = 1 + within(random, limits.scale);
    float shear = within(random, limits.shear);
    float shift_x = within(random, limits.shift) * (float)shape.width;
    float shift_y = within(random, limits.shift) * (float)shape.height;
    float cosine = scale * cosf(angle), sine = scale * sinf(angle);
    float middle_x = (float)(shape.width - 1) / 2, middle_y = (float)(shape.height - 1) / 2;
    Warp warp = {{cosine, shear * cosine - sine, 0}, {sine, shear * sine + cosine, 0}};
    warp.x[2] = middle_x + shift_x - warp.x[0] * middle_x - warp.x[1] * middle_y;
    warp.y[2] = middle_y + shift_y - warp.y[0] * middle_x - warp.y[1] * middle_y;
    best_backend()->warp_image(source, shape, &warp, target);
}

static float clamp(float value, float most) {
    return value < 0 ? 0 : value < most ? value : most;
}

void warp_plainly(const uint8_t *source, Shape shape, const Warp *warp, uint8_t *target) {
    size_t row = (size_t)shape.width * shape.channels;
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++) {
            float u = clamp(warp->x[0] * x + warp->x[1] * y + warp->x[2], shape.width - 1);
            float v = clamp(warp->y[0] * x + warp->y[1] * y + warp->y[2], shape.height - 1);
            uint32_t left = (uint32_t)u, top = (uint32_t)v;
            size_t right = left + 1 < shape.width ? shape.channels : 0;
            size_t down = top + 1 < shape.height ? row : 0;
            const uint8_t *pixel = source + top * row + (size_t)left * shape.channels;
            for (uint32_t c = 0; c < shape.channels; c++, pixel++) {
                float upper = pixel[0] + (u - left) * (pixel[right] - pixel[0]);
                float lower = pixel[down] + (u - left) * (pixel[down + right] - pixel[down]);
                *target++ = (uint8_t)(upper + (v - top) * (lower - upper) + 0.5f);
            }
        }
    }
}
