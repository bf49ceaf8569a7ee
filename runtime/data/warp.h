/* Affine maps of images, with bilinear sampling. Beyond its edges the source repeats its outermost
 * pixels. Also C++, for the GPU. */
#ifndef DATA_WARP_H
#define DATA_WARP_H

#include "base/random.h"
#include "nn/shape.h"

#include <math.h>

/* The target's column c and row r come from the source's column x[0] * c + x[1] * r + x[2], and
 * likewise its row from y. A value v there becomes gain x v / (1 + bend x v). */
typedef struct {
    float x[3], y[3];
    float gain, bend;
} Warp;

/* Each is drawn uniformly between minus and plus its value. */
typedef struct {
    float rotation; /* in radians */
    float scale;    /* as a fraction of the size */
    float shear;
    float shift; /* as a fraction of each side */
    float light; /* the logarithm of the gain */
    /* These are not drawn. */
    float white; /* the value that light leaves as it is, as it does 0; or 0 for none */
    float rigid; /* the share of images that are only shifted by whole pixels, with no blur */
} Augmentation;

static inline Warp draw_warp(Shape shape, Augmentation limits, Random *random) {
    float angle = random_within(random, limits.rotation),
          scale = 1 + random_within(random, limits.scale);
    float shear = random_within(random, limits.shear);
    float shift_x = random_within(random, limits.shift) * (float)shape.width;
    float shift_y = random_within(random, limits.shift) * (float)shape.height;
    if ((float)random_uniform(random) < limits.rigid) {
        angle = shear = 0;
        scale = 1;
        shift_x = rintf(shift_x);
        shift_y = rintf(shift_y);
    }
    float cosine = scale * cosf(angle), sine = scale * sinf(angle);
    float middle_x = (float)(shape.width - 1) / 2, middle_y = (float)(shape.height - 1) / 2;
    Warp warp = {{cosine, shear * cosine - sine, 0}, {sine, shear * sine + cosine, 0}, 1, 0};
    warp.x[2] = middle_x + shift_x - warp.x[0] * middle_x - warp.x[1] * middle_y;
    warp.y[2] = middle_y + shift_y - warp.y[0] * middle_x - warp.y[1] * middle_y;
    warp.gain = expf(random_within(random, limits.light));
    warp.bend = limits.white > 0 ? (warp.gain - 1) / limits.white : 0;
    return warp;
}

static inline float warp_clamp(float value, float most) {
    return value < 0 ? 0 : value < most ? value : most;
}

/* The value `fraction` of the way from one place to another, `step` further on. */
static inline float warp_blend(const void *source, bool floats, size_t at, size_t step,
                               float fraction) {
    const float *values = (const float *)source;
    const uint8_t *bytes = (const uint8_t *)source;
    float from = floats ? values[at] : (float)bytes[at];
    return from + fraction * ((floats ? values[at + step] : (float)bytes[at + step]) - from);
}

/* One value of the target. If the source is bytes, it is rounded to one. */
static inline float warped_value(const void *source, Shape shape, bool floats, const Warp *warp,
                                 uint32_t y, uint32_t x, uint32_t channel) {
    float u = warp_clamp(warp->x[0] * x + warp->x[1] * y + warp->x[2], shape.width - 1);
    float v = warp_clamp(warp->y[0] * x + warp->y[1] * y + warp->y[2], shape.height - 1);
    uint32_t left = (uint32_t)u, top = (uint32_t)v;
    size_t row = (size_t)shape.width * shape.channels, down = top + 1 < shape.height ? row : 0;
    size_t right = left + 1 < shape.width ? shape.channels : 0;
    size_t at = top * row + (size_t)left * shape.channels + channel;
    float upper = warp_blend(source, floats, at, right, u - left);
    float lower = warp_blend(source, floats, at + down, right, u - left);
    float value = upper + (v - top) * (lower - upper);
    value = warp->gain * value / (1 + warp->bend * value);
    return floats ? value : (float)(int)warp_clamp(value + 0.5f, 255);
}

#endif
