#include "data/dataset.h"

#include <string.h>

uint32_t dataset_longest(const Dataset *data) {
    uint32_t longest = 0;
    for (size_t i = 0; i < data->sequences.count; i++)
        if (data->sequences.items[i].length > longest)
            longest = data->sequences.items[i].length;
    return longest;
}

void dataset_copy_sequence(Dataset *to, const Dataset *from, size_t sequence,
                           const ltlfc_spec *spec) {
    Sequence original = from->sequences.items[sequence], copy = original;
    size_t first_step = original.first / spec->stream_count, steps = original.length;
    copy.first = (uint32_t)to->frames.count;
    VEC_PUSH(to->sequences, copy);
    for (size_t i = 0; i < steps * spec->stream_count; i++)
        VEC_PUSH(to->frames, from->frames.items[original.first + i]);
    for (size_t i = 0; i < steps * spec->given_count; i++)
        VEC_PUSH(to->givens, from->givens.items[first_step * spec->given_count + i]);
    for (size_t i = 0; i < steps && from->marks.count > 0; i++)
        VEC_PUSH(to->marks, from->marks.items[first_step + i]);
}

uint32_t *labels_by_frame(const Dataset *data, const ImageLabels *labels, const ltlfc_spec *spec) {
    size_t images = data->images.count, slots = spec->classifier_count * images;
    uint32_t *by_image = memset(allocate(slots, sizeof *by_image), 0xff, slots * sizeof *by_image);
    for (uint32_t i = 0; i < labels->count; i++)
        by_image[labels->items[i].classifier * images + labels->items[i].image] = i;
    uint32_t *by_frame = allocate(data->frames.count, sizeof *by_frame);
    for (size_t frame = 0; frame < data->frames.count; frame++) {
        uint32_t classifier = spec->streams[frame % spec->stream_count].classifier;
        by_frame[frame] = by_image[classifier * images + data->frames.items[frame]];
    }
    free(by_image);
    return by_frame;
}

void dataset_free(Dataset *data) {
    samples_free(&data->images);
    free(data->frames.items);
    free(data->sequences.items);
    free(data->givens.items);
    free(data->marks.items);
    free(data->labels.items);
    *data = (Dataset){0};
}

void test_set_free(TestSet *test) {
    dataset_free(&test->data);
    free(test->truth.items);
    *test = (TestSet){0};
}
