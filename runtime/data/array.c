#include "data/array.h"

#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>

void block_free(Block *block) {
    if (block->mapped_bytes)
        munmap(block->base, block->mapped_bytes);
    else
        free(block->base);
    *block = (Block){0};
}

size_t array_count(const Array *array) {
    size_t count = 1;
    for (uint32_t i = 0; i < array->rank; i++)
        count *= array->shape[i];
    return count;
}

static void replace_values(Array *array, void *values) {
    block_free(&array->block);
    array->values = array->block.base = values;
}

bool array_make_floats(Array *array, Error *error) {
    if (array->floats)
        return true;
    size_t count = array_count(array);
    float *floats = allocate_large(count, sizeof *floats, "an array", error);
    if (!floats)
        return false;
    for (size_t i = 0; i < count; i++)
        floats[i] = ((const uint8_t *)array->values)[i];
    replace_values(array, floats);
    array->floats = true;
    return true;
}

bool array_move_channels_last(Array *array, Error *error) {
    size_t channels = array->shape[1], pixels = array->shape[2] * array->shape[3];
    size_t size = array->floats ? sizeof(float) : 1;
    char *moved = allocate_large(array_count(array), size, "an array", error);
    if (!moved)
        return false;
    const char *from = array->values;
    for (size_t i = 0; i < array->shape[0]; i++)
        for (size_t c = 0; c < channels; c++)
            for (size_t p = 0; p < pixels; p++, from += size)
                memcpy(moved + ((i * pixels + p) * channels + c) * size, from, size);
    replace_values(array, moved);
    array->shape[1] = array->shape[2];
    array->shape[2] = array->shape[3];
    array->shape[3] = channels;
    return true;
}
