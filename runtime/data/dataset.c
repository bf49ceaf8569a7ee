#include "data/dataset.h"

enum { BLOCK_BYTES = 1 << 20 };

uint8_t *dataset_add_image(Dataset *data, Error *error) {
    size_t bytes = shape_size(data->shape), per_block = BLOCK_BYTES / bytes + 1;
    if (data->room == 0) {
        uint8_t *block = allocate_large(per_block, bytes, "the images", error);
        if (!block)
            return NULL;
        VEC_PUSH(data->blocks, block);
        data->room = per_block;
    }
    uint8_t *pixels = data->blocks.items[data->blocks.count - 1] + (per_block - data->room) * bytes;
    data->room--;
    VEC_PUSH(data->images, pixels);
    return pixels;
}

uint32_t dataset_longest(const Dataset *data) {
    uint32_t longest = 0;
    for (size_t i = 0; i < data->sequences.count; i++)
        if (data->sequences.items[i].length > longest)
            longest = data->sequences.items[i].length;
    return longest;
}

void dataset_free(Dataset *data) {
    for (size_t i = 0; i < data->blocks.count; i++)
        free(data->blocks.items[i]);
    free(data->blocks.items);
    free(data->images.items);
    free(data->frames.items);
    free(data->sequences.items);
    free(data->given.items);
    *data = (Dataset){0};
}

void test_set_free(TestSet *test) {
    dataset_free(&test->data);
    free(test->truth.items);
    *test = (TestSet){0};
}
