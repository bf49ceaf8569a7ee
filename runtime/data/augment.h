/* Random distortions of images. */
#ifndef DATA_AUGMENT_H
#define DATA_AUGMENT_H

#include "data/warp.h"
#include "simd/dispatch.h"

#define DEFAULT_AUGMENTATION ((Augmentation){0.25f, 0.12f, 0.15f, 2.0f / 28, 0, 0, 0.5f})

/* Both apply a warp that they draw. The target has the same shape and lies elsewhere. */
void augment_image(const uint8_t *source, Shape shape, Augmentation limits, Random *random,
                   uint8_t *target);
void augment_floats(const float *source, Shape shape, Augmentation limits, Random *random,
                    float *target);

/* A value at a time, of bytes or floats. */
void warp_plainly(const void *source, Shape shape, bool floats, const Warp *warp, void *target);

/* Says whether the shape was one that these vectors can take. */
typedef bool WarpBytes(const uint8_t *source, Shape shape, const Warp *warp, uint8_t *target);
WarpBytes SIMD_NAMES(warp_bytes);

#endif
