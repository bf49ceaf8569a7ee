/* What an image file says about its pixels, where stb does not report it. */
#ifndef DATA_IMAGE_HEADER_H
#define DATA_IMAGE_HEADER_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

enum { MAX_FILE_SIDE = 8192 }; /* in pixels */

typedef struct {
    int width, height, channels; /* as stored; 2 and 4 channels include alpha */
    bool deep;                   /* 16 bits a value */
    bool colour_key;             /* a PNG that declares some colours transparent */
    bool animated;
    int orientation; /* EXIF's, from 1 for upright to 8 */
    int white;       /* the value of full brightness in a PGM or PPM; else 0 */
    long raster;     /* where their values start */
} ImageHeader;

/* Leaves the stream at its start. */
bool image_header_read(FILE *stream, const char *path, ImageHeader *header, Error *error);

#endif
