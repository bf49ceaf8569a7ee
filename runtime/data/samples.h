/* A table of inputs for a network, all of one shape and type: images, windows of a signal, or
 * vectors. They never move, and those from an array are views into it. */
#ifndef DATA_SAMPLES_H
#define DATA_SAMPLES_H

#include "base/memory.h"
#include "base/text.h"
#include "data/array.h"
#include "nn/shape.h"

enum { MAX_IMAGE_SIDE = 512, MAX_SAMPLE_VALUES = 1 << 20, MAX_SAMPLES = 100000000 };

/* Zero is empty, and takes the shape and type of what is added first. */
typedef struct {
    Shape shape;
    bool floats; /* else bytes */
    const void **items;
    size_t count, capacity;
    VEC(Block) blocks; /* own the values */
    char *spare;       /* room for `spare_count` more samples */
    size_t spare_count;
} Samples;

/* Step k of a signal is `window` samples from k x `hop` on. With no window, a row is a step. */
typedef struct {
    uint32_t window, hop;
} Windowing;

/* Whether a sample is in so many windows that neighbours differ only by a small shift. */
static inline bool windows_are_dense(Windowing windowing) {
    return windowing.window > 0 && windowing.window >= 8 * (uint64_t)windowing.hop;
}

static inline bool shapes_equal(Shape a, Shape b) {
    return a.channels == b.channels && a.height == b.height && a.width == b.width;
}

static inline size_t sample_bytes(const Samples *samples) {
    return shape_size(samples->shape) * (samples->floats ? sizeof(float) : 1);
}

static inline float sample_value(const Samples *samples, size_t sample, size_t index) {
    const void *values = samples->items[sample];
    return samples->floats ? ((const float *)values)[index] : ((const uint8_t *)values)[index];
}

/* Signals and vectors are floats of one row; all else is an image. */
static inline bool is_image(Shape shape, bool floats) {
    return !floats || shape.height > 1;
}

/* As "windows of 128 samples in 6 channels". */
void describe_samples(Text *out, Shape shape, bool floats);

/* Adds a sample of zeros, once the shape is set, and returns its values. */
void *samples_add(Samples *samples, Error *error);

/* Gives an empty table this shape and type, or refuses them if it has others. */
bool samples_expect(Samples *samples, Shape shape, bool floats, const char *name, Error *error);

/* Adds a sample for each step of the array, and takes it over, even on failure. Its shape is
 * [samples] or [samples][channels], for a signal or vectors; [steps][samples][channels], for floats
 * that are far taller than wide; or that of frames, with any channels first or last. `name` is for
 * messages. */
bool samples_add_array(Samples *samples, Array *array, Windowing windowing, const char *name,
                       Error *error);

/* The same samples, which stay their owner's. */
Samples samples_borrow(const Samples *owner);

void samples_free(Samples *samples);

#endif
