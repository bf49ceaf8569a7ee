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

/* An affine map: the target's column c and row r come from the source's column
 * x[0] * c + x[1] * r + x[2], and likewise its row from y. */
typedef struct {
    float x[3], y[3];
} Warp;

/* A pixel at a time, for the shapes that the vector code does not take. */
void warp_plainly(const uint8_t *source, Shape shape, const Warp *warp, uint8_t *target);

#endif
