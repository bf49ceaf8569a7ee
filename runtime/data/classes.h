/* Images sorted by class, from an IDX data set or from the built-in shapes. */
#ifndef DATA_CLASSES_H
#define DATA_CLASSES_H

#include "data/samples.h"

enum { CLASS_COUNT = 256, SHAPE_COUNT = 32 };

typedef enum { PART_TRAIN, PART_TEST } Part;

/* The caller marks the classes that it wants; their images join a data set's table. */
typedef struct {
    bool wanted;
    VEC(uint32_t) images;
} ImageClass;

/* Reads one part of a folder laid out like MNIST's, gzipped or not. Sets samples->shape. */
bool idx_read(const char *folder, Part part, ImageClass classes[CLASS_COUNT], Samples *samples,
              Error *error);

/* Adds all of one IDX file's images, in order. */
bool idx_read_images(const char *path, Samples *samples, Error *error);

/* Draws one part of the built-in data set, the same on every call. Sets samples->shape. */
bool shapes_draw(Part part, ImageClass classes[CLASS_COUNT], Samples *samples, Error *error);

#endif
