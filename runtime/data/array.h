/* Arrays of bytes or floats, and NumPy's .npy files. */
#ifndef DATA_ARRAY_H
#define DATA_ARRAY_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MAX_ARRAY_RANK = 4 };

/* Memory from the heap, or a mapped file. Zero is empty. */
typedef struct {
    void *base;
    size_t mapped_bytes; /* 0 on the heap */
} Block;

void block_free(Block *block);

/* Row-major. Release with block_free(&array.block). */
typedef struct {
    uint32_t rank;
    size_t shape[MAX_ARRAY_RANK];
    bool floats; /* else bytes */
    const void *values;
    Block block;
} Array;

size_t array_count(const Array *array);

/* uint8 stays bytes, and every other number becomes a float. A large file that needs no converting
 * is mapped. An empty or truncated array, objects, text and numbers that are not finite are
 * refused, with the file's name. */
bool npy_read(const char *path, Array *array, Error *error);

/* Turns bytes into floats of the same value. */
bool array_make_floats(Array *array, Error *error);

/* Turns [count][channels][height][width] into [count][height][width][channels]. */
bool array_move_channels_last(Array *array, Error *error);

#endif
