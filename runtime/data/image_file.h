/* Image files, through stb: PNG, JPEG, BMP and binary PGM or PPM in, and PNG or PGM out. */
#ifndef DATA_IMAGE_FILE_H
#define DATA_IMAGE_FILE_H

#include "base/text.h"
#include "nn/shape.h"

typedef struct {
    /* How the images of a model of format 1 were read: in 8 bits, the first frame, not turned
     * upright, and with transparency dropped. */
    bool as_stored;
    int bits; /* 8 or 16: of the first image, to which any others are converted; 0 before it */
    unsigned noted; /* the notes printed so far, since each is given once */
} ImageRules;

/* Release `values` with free. */
typedef struct {
    Shape shape;
    bool floats; /* counts of 16 bits; else bytes */
    void *values;
} Picture;

/* Turns the image upright, lays it on mid-grey if it is transparent, and stretches it to `shape`. A
 * colour image read into one channel gives its luminance. */
bool image_read(const char *path, Shape shape, ImageRules *rules, Picture *picture, Error *error);

typedef enum { IMAGE_PNG, IMAGE_PGM } ImageFormat;

void image_encode(Text *out, ImageFormat format, Shape shape, const uint8_t *pixels);

#endif
