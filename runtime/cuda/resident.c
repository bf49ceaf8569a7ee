#include "cuda/resident.h"

typedef struct {
    const char *values;
    size_t sample;
} Place;

static int by_address(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const Place *)left)->values;
    uintptr_t b = (uintptr_t)((const Place *)right)->values;
    return (a > b) - (a < b);
}

/* Packs the runs of samples that touch or overlap, and returns the bytes that they take. With
 * `addresses`, it also copies them to `start`. */
static size_t pack(Gpu *gpu, const Place *places, const Samples *samples, DeviceAddress start,
                   DeviceAddress *addresses) {
    size_t bytes = sample_bytes(samples), packed = 0;
    for (size_t first = 0, end; first < samples->count; first = end) {
        uintptr_t from = (uintptr_t)places[first].values, to = from;
        for (end = first; end < samples->count && (uintptr_t)places[end].values <= to; end++) {
            to = (uintptr_t)places[end].values + bytes;
            if (addresses)
                addresses[places[end].sample] = start + packed + (to - bytes - from);
        }
        if (addresses)
            gpu_upload(gpu, start + packed, places[first].values, to - from);
        packed += to - from;
    }
    return packed;
}

DeviceAddress *make_resident(Gpu *gpu, const Samples *samples, size_t room) {
    Place *places = allocate(samples->count, sizeof *places);
    for (size_t i = 0; i < samples->count; i++)
        places[i] = (Place){samples->items[i], i};
    qsort(places, samples->count, sizeof *places, by_address);
    size_t bytes = pack(gpu, places, samples, 0, NULL);
    DeviceAddress *addresses = bytes <= room ? allocate(samples->count, sizeof *addresses) : NULL;
    if (addresses)
        pack(gpu, places, samples, gpu_allocate(gpu, bytes, 1, "the data"), addresses);
    free(places);
    return addresses;
}
