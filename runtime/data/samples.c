#include "data/samples.h"

enum { BLOCK_BYTES = 1 << 20, MOST_FRAME_CHANNELS = 4, MOST_WINDOW_CHANNELS = 15 };

void describe_samples(Text *out, Shape shape, bool floats) {
    if (is_image(shape, floats))
        text_format(out, "%simages of %ux%u with %u channel%s", floats ? "float " : "", shape.width,
                    shape.height, shape.channels, plural(shape.channels));
    else if (shape.width > 1)
        text_format(out, "windows of %u samples in %u channel%s", shape.width, shape.channels,
                    plural(shape.channels));
    else
        text_format(out, "vectors of %u number%s", shape.channels, plural(shape.channels));
}

void *samples_add(Samples *samples, Error *error) {
    size_t bytes = sample_bytes(samples);
    if (samples->spare_count == 0) {
        size_t count = BLOCK_BYTES / bytes + 1;
        samples->spare = allocate_large(count, bytes, "the images", error);
        if (!samples->spare)
            return NULL;
        VEC_PUSH(samples->blocks, (Block){.base = samples->spare});
        samples->spare_count = count;
    }
    void *values = samples->spare;
    samples->spare += bytes;
    samples->spare_count--;
    VEC_PUSH(*samples, values);
    return values;
}

bool samples_expect(Samples *samples, Shape shape, bool floats, const char *name, Error *error) {
    if (shape_size(samples->shape) == 0) {
        samples->shape = shape;
        samples->floats = floats;
    }
    if (shapes_equal(samples->shape, shape) && samples->floats == floats)
        return true;
    Text found = {0}, wanted = {0};
    describe_samples(&found, shape, floats);
    describe_samples(&wanted, samples->shape, samples->floats);
    error_set(error, STATUS_INPUT, "%s gives %s, but %s %s", name, found.bytes,
              samples->count ? "the inputs before it are" : "the model takes", wanted.bytes);
    text_free(&found);
    text_free(&wanted);
    return false;
}

/* How an array falls into samples. */
typedef struct {
    size_t channels, height, width;
    size_t count, stride; /* the second in values */
} Cut;

static bool cut_signal(Array *array, Windowing windowing, const char *name, Cut *cut,
                       Error *error) {
    size_t rows = array->shape[0], channels = array->rank == 2 ? array->shape[1] : 1;
    size_t window = windowing.window ? windowing.window : 1;
    size_t hop = windowing.window ? windowing.hop : 1;
    if (rows < window)
        return fail(error, STATUS_INPUT, "%s has %zu sample%s, fewer than a window of %zu%s", name,
                    rows, plural(rows), window,
                    channels >= window ? "; samples go in rows, and channels in columns" : "");
    *cut = (Cut){channels, 1, window, (rows - window) / hop + 1, hop * channels};
    return array_make_floats(array, error);
}

static bool cut_frames(const Samples *samples, Array *array, const char *name, Cut *cut,
                       Error *error) {
    const size_t *shape = array->shape;
    if (array->rank == 4 && shape[3] > MOST_FRAME_CHANNELS && shape[1] <= MOST_FRAME_CHANNELS &&
        !array_move_channels_last(array, error))
        return false;
    *cut = (Cut){array->rank == 4 ? shape[3] : 1, shape[1], shape[2], shape[0],
                 array_count(array) / shape[0]};
    if (array->rank == 3 && array->floats && shape[2] <= MOST_WINDOW_CHANNELS &&
        shape[1] >= 4 * shape[2])
        *cut = (Cut){shape[2], 1, shape[1], cut->count, cut->stride};
    if (cut->height > 1 && (cut->height > MAX_IMAGE_SIDE || cut->width > MAX_IMAGE_SIDE))
        return fail(error, STATUS_LIMIT, "%s has frames of %zux%zu; the limit is %d on each side",
                    name, cut->width, cut->height, MAX_IMAGE_SIDE);
    return !samples->floats || array_make_floats(array, error);
}

static bool cut_array(Samples *samples, Array *array, Windowing windowing, const char *name,
                      Cut *cut, Error *error) {
    if (array->rank > 2 && windowing.window)
        return fail(error, STATUS_INPUT,
                    "%s has %u dimensions, but --window cuts a signal of [samples, channels]", name,
                    array->rank);
    if (!(array->rank <= 2 ? cut_signal(array, windowing, name, cut, error)
                           : cut_frames(samples, array, name, cut, error)))
        return false;
    if (cut->channels * cut->height * cut->width > MAX_SAMPLE_VALUES)
        return fail(error, STATUS_LIMIT, "a step of %s passes the limit of %d numbers", name,
                    MAX_SAMPLE_VALUES);
    if (samples->count + cut->count > MAX_SAMPLES)
        return fail(error, STATUS_LIMIT, "with %s, the steps pass the limit of %d", name,
                    MAX_SAMPLES);
    Shape shape = {(uint32_t)cut->channels, (uint32_t)cut->height, (uint32_t)cut->width};
    return samples_expect(samples, shape, array->floats, name, error);
}

bool samples_add_array(Samples *samples, Array *array, Windowing windowing, const char *name,
                       Error *error) {
    Cut cut = {0};
    bool ok = cut_array(samples, array, windowing, name, &cut, error);
    size_t stride = cut.stride * (array->floats ? sizeof(float) : 1);
    for (size_t i = 0; ok && i < cut.count; i++)
        VEC_PUSH(*samples, (const char *)array->values + i * stride);
    VEC_PUSH(samples->blocks, array->block);
    *array = (Array){0};
    return ok;
}

Samples samples_borrow(const Samples *owner) {
    Samples view = {.shape = owner->shape, .floats = owner->floats};
    for (size_t i = 0; i < owner->count; i++)
        VEC_PUSH(view, owner->items[i]);
    return view;
}

void samples_free(Samples *samples) {
    for (size_t i = 0; i < samples->blocks.count; i++)
        block_free(&samples->blocks.items[i]);
    free(samples->blocks.items);
    free(samples->items);
    *samples = (Samples){0};
}
