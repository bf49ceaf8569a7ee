/* Random affine maps of images. */
#ifndef NN_AUGMENT_H
#define NN_AUGMENT_H

#include "base/random.h"
#include "nn/image.h"

/* Each is drawn uniformly between minus and plus its value. */
typedef struct {
    float rotation; /* in radians */
    float scale;    /* as a fraction of the size */
    float shear;
    float shift; /* as a fraction of each side */
} Augmentation;

#define DEFAULT_AUGMENTATION ((Augmentation){0.25f, 0.12f, 0.15f, 2.0f / 28})

/* Bilinear; beyond its edges the source repeats its outermost pixels. `target` has the same shape
 * and lies elsewhere. */
void augment_image(const uint8_t *source, Shape shape, Augmentation limits, Random *random,
                   uint8_t *target);

#endif
