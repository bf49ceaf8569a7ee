#include "data/standard.h"

#include <math.h>
#include <string.h>

enum { MEASURED_VALUES = 1 << 21, LEAST_BYTE_SAMPLES = 16, LEAST_FLOAT_SAMPLES = 1024 };

/* Of the values' distances from the first one, so that a large offset costs no precision. */
typedef struct {
    double origin, sum, squares;
} Moments;

/* A channel that never varies is only centred. */
static PixelScale scale_of(Moments moments, double count, bool floats) {
    double mean = moments.sum / count, variance = moments.squares / count - mean * mean;
    double deviation = floats ? sqrt(variance) : sqrt(fmax(variance, 1));
    return (PixelScale){(float)(moments.origin + mean),
                        deviation > 1e-30 ? (float)(1 / deviation) : 1};
}

InputFormat standard_measure(const Samples *samples, const uint32_t *chosen, size_t count) {
    size_t size = shape_size(samples->shape),
           scales = samples->floats ? samples->shape.channels : 1;
    size_t taken =
        MEASURED_VALUES / size + (samples->floats ? LEAST_FLOAT_SAMPLES : LEAST_BYTE_SAMPLES);
    taken = taken < count ? taken : count;
    Moments *moments = allocate(scales, sizeof *moments);
    for (size_t i = 0; i < taken; i++) {
        size_t sample = chosen ? chosen[i * count / taken] : i * count / taken;
        for (size_t c = 0; i == 0 && samples->floats && c < scales; c++)
            moments[c].origin = sample_value(samples, sample, c);
        for (size_t at = 0; at < size; at += scales) {
            for (size_t c = 0; c < scales; c++) {
                double distance = sample_value(samples, sample, at + c) - moments[c].origin;
                moments[c].sum += distance;
                moments[c].squares += distance * distance;
            }
        }
    }
    double values = fmax(1, (double)taken * (double)size / (double)scales);
    PixelScale *channels = samples->floats ? allocate(scales, sizeof *channels) : NULL;
    for (size_t c = 0; channels && c < scales; c++)
        channels[c] = scale_of(moments[c], values, true);
    InputFormat format = {samples->floats, scale_of(moments[0], values, false), channels};
    free(moments);
    return format;
}

InputFormat standard_identity(Shape shape, bool floats) {
    PixelScale *channels = floats ? allocate(shape.channels, sizeof *channels) : NULL;
    for (uint32_t c = 0; channels && c < shape.channels; c++)
        channels[c].scale = 1;
    return (InputFormat){floats, {0, 1.0f / UINT8_MAX}, channels};
}

InputFormat standard_copy(InputFormat format, Shape shape) {
    size_t bytes = shape.channels * sizeof *format.channels;
    if (format.channels)
        format.channels = memcpy(allocate(bytes, 1), format.channels, bytes);
    return format;
}

void standard_to_json(InputFormat format, Shape shape, json_t *object) {
    json_t *mean = format.floats ? json_array() : json_real(format.pixels.mean);
    json_t *scale = format.floats ? json_array() : json_real(format.pixels.scale);
    for (uint32_t c = 0; format.floats && c < shape.channels; c++) {
        json_array_append_new(mean, json_real(format.channels[c].mean));
        json_array_append_new(scale, json_real(format.channels[c].scale));
    }
    json_object_set_new(object, "mean", mean);
    json_object_set_new(object, "scale", scale);
}

static bool read_scale(const json_t *mean, const json_t *scale, PixelScale *out) {
    *out = (PixelScale){(float)json_number_value(mean), (float)json_number_value(scale)};
    return json_is_number(mean) && json_is_number(scale) && isfinite(out->mean + out->scale);
}

bool standard_from_json(const json_t *object, Shape shape, InputFormat *format) {
    const json_t *mean = json_object_get(object, "mean"), *scale = json_object_get(object, "scale");
    *format = (InputFormat){.floats = json_is_array(mean)};
    if (!format->floats)
        return read_scale(mean, scale, &format->pixels);
    if (json_array_size(mean) != shape.channels)
        return false;
    PixelScale *channels = allocate(shape.channels, sizeof *channels);
    format->channels = channels;
    bool ok = true;
    for (uint32_t c = 0; ok && c < shape.channels; c++)
        ok = read_scale(json_array_get(mean, c), json_array_get(scale, c), &channels[c]);
    return ok;
}

void standard_free(InputFormat *format) {
    free((void *)format->channels);
    *format = (InputFormat){0};
}
