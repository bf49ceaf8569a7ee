/* Image files, through stb: PNG, JPEG, BMP and binary PGM or PPM in, and PNG or PGM out. */
#ifndef DATA_IMAGE_FILE_H
#define DATA_IMAGE_FILE_H

#include "base/text.h"
#include "nn/shape.h"

enum { MAX_FILE_SIDE = 8192 }; /* in pixels */

/* Stretches the image to `shape`, dropping any transparency. A colour image read into one
 * channel gives its luminance. */
bool image_read(const char *path, Shape shape, uint8_t *pixels, Error *error);

typedef enum { IMAGE_PNG, IMAGE_PGM } ImageFormat;

void image_encode(Text *out, ImageFormat format, Shape shape, const uint8_t *pixels);

#endif
