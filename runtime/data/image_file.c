#include "data/image_file.h"

#include "base/memory.h"
#include "data/image_header.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#ifdef STB_HEADERS_ONLY
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image.h>
#include <stb_image_write.h>

/* The first resizer, where there is one, since the second rounds a few bytes the other way. */
#if __has_include(<stb_image_resize.h>)
#include <stb_image_resize.h>

static bool resize(const Picture *from, Picture *to) {
    const int from_width = (int)from->shape.width, from_height = (int)from->shape.height;
    const int width = (int)to->shape.width, height = (int)to->shape.height;
    const int channels = (int)to->shape.channels;
    return from->floats ? stbir_resize_float(from->values, from_width, from_height, 0, to->values,
                                             width, height, 0, channels)
                        : stbir_resize_uint8(from->values, from_width, from_height, 0, to->values,
                                             width, height, 0, channels);
}
#else
#include <stb_image_resize2.h>

/* By default it would leave an axis of the same length unfiltered, unlike the first. */
static stbir_filter filter_for(uint32_t from, uint32_t to) {
    return to > from ? STBIR_FILTER_CATMULLROM : STBIR_FILTER_MITCHELL;
}

static bool resize(const Picture *from, Picture *to) {
    STBIR_RESIZE job;
    stbir_resize_init(&job, from->values, (int)from->shape.width, (int)from->shape.height, 0,
                      to->values, (int)to->shape.width, (int)to->shape.height, 0,
                      to->shape.channels == 1 ? STBIR_1CHANNEL : STBIR_RGB,
                      from->floats ? STBIR_TYPE_FLOAT : STBIR_TYPE_UINT8);
    return stbir_set_filters(&job, filter_for(from->shape.width, to->shape.width),
                             filter_for(from->shape.height, to->shape.height)) &&
           stbir_resize_extended(&job);
}
#endif

/* stb pads some truncated files with black and reports success, so we watch what it asks for. */
typedef struct {
    FILE *stream;
    int buffer_size; /* what stb asks for when it only reads ahead */
    bool ran_out;
} Reader;

static int read_bytes(void *context, char *bytes, int wanted) {
    Reader *reader = context;
    if (reader->buffer_size == 0)
        reader->buffer_size = wanted;
    int got = (int)fread(bytes, 1, (size_t)wanted, reader->stream);
    reader->ran_out |= got < wanted && (got == 0 || wanted != reader->buffer_size);
    return got;
}

static void skip_bytes(void *context, int count) {
    fseek(((Reader *)context)->stream, count, SEEK_CUR);
}

static int at_end(void *context) {
    FILE *stream = ((Reader *)context)->stream;
    return ungetc(getc(stream), stream) == EOF;
}

/* One file on its way to a picture. Until it is flattened, the picture's last channel may be alpha.
 */
typedef struct {
    const char *path;
    ImageHeader header;
    ImageRules *rules;
    Picture picture;
    Error *error;
} Decoding;

typedef enum { NOTE_GROUND = 1, NOTE_AS_STORED = 2, NOTE_DEPTH = 4 } Note;

static void note_once(Decoding *d, Note note, const char *text) {
    if (!(d->rules->noted & note))
        fprintf(stderr, "note: %s %s\n", d->path, text);
    d->rules->noted |= note;
}

static size_t pixel_bytes(const Picture *picture) {
    return picture->shape.channels * (picture->floats ? sizeof(float) : 1);
}

static float value_at(const Picture *picture, size_t i) {
    return picture->floats ? ((float *)picture->values)[i] : (float)((uint8_t *)picture->values)[i];
}

static void set_value(Picture *picture, size_t i, float value) {
    if (picture->floats)
        ((float *)picture->values)[i] = value;
    else
        ((uint8_t *)picture->values)[i] = (uint8_t)(value + 0.5f);
}

/* Gives the picture room for new values, and hands back the old one to copy from and free. */
static bool renew(Decoding *d, Shape shape, bool floats, Picture *old) {
    *old = d->picture;
    void *values =
        allocate_large(shape_size(shape), floats ? sizeof(float) : 1, "an image", d->error);
    if (values)
        d->picture = (Picture){shape, floats, values};
    return values != NULL;
}

static bool refuse_broken(const Decoding *d, const char *cause) {
    return fail(d->error, STATUS_INPUT, "%s is a broken image: %s", d->path, cause);
}

/* Versions of stb disagree on the order of these bytes. */
static bool decode_deep_netpbm(Decoding *d, FILE *stream) {
    Picture none;
    if (!renew(d, d->picture.shape, true, &none))
        return false;
    float *value = d->picture.values;
    fseek(stream, d->header.raster, SEEK_SET);
    for (size_t i = 0; i < shape_area(d->picture.shape); i++) {
        float colour[3] = {0};
        for (int c = 0; c < d->header.channels; c++) {
            int high = getc_unlocked(stream);
            colour[c] = (float)(high * 256 + getc_unlocked(stream));
        }
        if (d->header.channels == 3 && d->picture.shape.channels == 1)
            colour[0] = (77 * colour[0] + 150 * colour[1] + 29 * colour[2]) / 256;
        for (uint32_t c = 0; c < d->picture.shape.channels; c++)
            *value++ = colour[c % (uint32_t)d->header.channels];
    }
    return !feof(stream) || refuse_broken(d, "it is cut short");
}

static bool decode(Decoding *d, FILE *stream) {
    static const stbi_io_callbacks CALLBACKS = {read_bytes, skip_bytes, at_end};
    if (d->picture.floats && d->header.white)
        return decode_deep_netpbm(d, stream);
    Reader reader = {.stream = stream};
    int width, height, in_file, channels = (int)d->picture.shape.channels;
    if (d->picture.floats)
        d->picture.values =
            stbi_load_16_from_callbacks(&CALLBACKS, &reader, &width, &height, &in_file, channels);
    else
        d->picture.values =
            stbi_load_from_callbacks(&CALLBACKS, &reader, &width, &height, &in_file, channels);
    if (!d->picture.values || reader.ran_out)
        return refuse_broken(d, reader.ran_out ? "it is cut short" : stbi_failure_reason());
    if (width != d->header.width || height != d->header.height)
        return refuse_broken(d, "it changed while it was read");
    if (!d->picture.floats)
        return true;
    Picture counts;
    if (!renew(d, d->picture.shape, true, &counts))
        return false;
    for (size_t i = 0; i < shape_size(counts.shape); i++)
        set_value(&d->picture, i, ((const uint16_t *)counts.values)[i]);
    free(counts.values);
    return true;
}

static void brighten(uint8_t *values, size_t count, int white) {
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] < white ? (values[i] * UINT8_MAX + white / 2) / white : UINT8_MAX;
}

/* On mid-grey, both black and white ink show. Ink of that very grey is refused. */
static bool flatten(Decoding *d) {
    Picture *picture = &d->picture;
    const size_t channels = --picture->shape.channels, area = shape_area(picture->shape);
    const float opaque = picture->floats ? UINT16_MAX : UINT8_MAX, ground = (opaque + 1) / 2;
    double ink = 0, hidden_ink = 0;
    for (size_t i = 0; i < area; i++) {
        float alpha = value_at(picture, i * (channels + 1) + channels) / opaque, contrast = 0;
        for (size_t c = 0; c < channels; c++) {
            float above = value_at(picture, i * (channels + 1) + c) - ground;
            contrast = fmaxf(contrast, fabsf(above));
            set_value(picture, i * channels + c, ground + alpha * above);
        }
        ink += alpha;
        hidden_ink += contrast < opaque / 32 ? alpha : 0;
    }
    if (ink == (double)area)
        return true;
    if (hidden_ink > 0.9 * ink)
        return fail(d->error, STATUS_INPUT,
                    "%s is mid-grey on a transparent ground, which is read as mid-grey too; save "
                    "it on an opaque background",
                    d->path);
    note_once(d, NOTE_GROUND,
              "has transparency, so it and any others like it are laid on mid-grey");
    return true;
}

/* Fails if that loses the whole picture, as it does for black ink on a transparent ground. */
static bool drop_alpha(Decoding *d) {
    const size_t channels = --d->picture.shape.channels;
    uint8_t *pixels = d->picture.values, first_alpha = pixels[channels];
    bool colour_varies = false, alpha_varies = false;
    for (size_t i = 1; i < shape_area(d->picture.shape); i++) {
        const uint8_t *pixel = pixels + i * (channels + 1);
        colour_varies |= memcmp(pixel, pixels, channels) != 0;
        alpha_varies |= pixel[channels] != first_alpha;
        memmove(pixels + i * channels, pixel, channels);
    }
    if (alpha_varies && !colour_varies)
        return fail(d->error, STATUS_INPUT,
                    "%s is drawn in transparency alone; save it on an opaque background", d->path);
    if (alpha_varies)
        note_once(d, NOTE_GROUND,
                  "has transparency, which this model ignores, as it did in training");
    return true;
}

static bool turn_upright(Decoding *d) {
    const int code = d->header.orientation;
    const bool transposed = code >= 5, from_right = code == 2 || code == 3 || code >= 7;
    const bool from_bottom = code == 3 || code == 4 || code == 6 || code == 7;
    const Shape stored = d->picture.shape;
    const Shape upright =
        transposed ? (Shape){stored.channels, stored.width, stored.height} : stored;
    Picture old;
    if (!renew(d, upright, d->picture.floats, &old))
        return false;
    const size_t bytes = pixel_bytes(&old);
    char *pixel = d->picture.values;
    for (size_t y = 0; y < upright.height; y++) {
        for (size_t x = 0; x < upright.width; x++, pixel += bytes) {
            size_t row = transposed ? x : y, column = transposed ? y : x;
            row = from_bottom ? stored.height - 1 - row : row;
            column = from_right ? stored.width - 1 - column : column;
            memcpy(pixel, (char *)old.values + (row * stored.width + column) * bytes, bytes);
        }
    }
    free(old.values);
    return true;
}

static bool match_depth(Decoding *d) {
    const int bits = d->picture.floats ? 16 : 8;
    if (d->rules->bits == 0)
        d->rules->bits = bits;
    if (d->rules->bits == bits)
        return true;
    note_once(d, NOTE_DEPTH,
              bits == 16 ? "has 16 bits, unlike the first training image, so it and any others "
                           "like it are divided by 257 and rounded"
                         : "has 8 bits, unlike the first training image, so it and any others "
                           "like it are multiplied by 257");
    Picture old;
    if (!renew(d, d->picture.shape, bits == 8, &old))
        return false;
    for (size_t i = 0; i < shape_size(old.shape); i++)
        set_value(&d->picture, i, bits == 8 ? value_at(&old, i) * 257 : value_at(&old, i) / 257);
    free(old.values);
    return true;
}

/* docs/images.md spells out this filter, which the users of export-c have to repeat. */
static bool stretch(Decoding *d, Shape shape) {
    Picture old;
    if (!renew(d, shape, d->picture.floats, &old))
        return false;
    bool ok = resize(&old, &d->picture);
    free(old.values);
    return ok || fail(d->error, STATUS_SYSTEM, "no memory to resize %s", d->path);
}

/* Leaves in the header only what the rules heed. */
static bool apply_rules(Decoding *d) {
    ImageHeader *header = &d->header;
    if (!d->rules->as_stored)
        return !header->animated ||
               fail(d->error, STATUS_INPUT,
                    "%s is animated: it has several frames, where one is needed. Name it in a "
                    "`recording` column to make each frame a step",
                    d->path);
    if (header->deep && header->white)
        return fail(d->error, STATUS_INPUT,
                    "%s has 16 bits a pixel, but this model was trained on 8", d->path);
    if (header->deep || header->animated || header->orientation != 1)
        note_once(d, NOTE_AS_STORED,
                  "is read as this model's training images were: in 8 bits, its first frame only, "
                  "and with no regard to EXIF orientation. A new model would heed all three");
    header->deep = header->colour_key = false;
    header->orientation = 1;
    return true;
}

static bool read_picture(Decoding *d, FILE *stream, Shape shape) {
    const ImageHeader *header = &d->header;
    if (!image_header_read(stream, d->path, &d->header, d->error) || !apply_rules(d))
        return false;
    const bool alpha = header->channels % 2 == 0 || header->colour_key;
    d->picture.shape =
        (Shape){shape.channels + alpha, (uint32_t)header->height, (uint32_t)header->width};
    d->picture.floats = header->deep;
    if (!decode(d, stream))
        return false;
    if (header->white && header->white < UINT8_MAX)
        brighten(d->picture.values, shape_size(d->picture.shape), header->white);
    if (alpha && !(d->rules->as_stored ? drop_alpha : flatten)(d))
        return false;
    if ((header->orientation != 1 && !turn_upright(d)) || !match_depth(d))
        return false;
    const Shape found = d->picture.shape;
    return (found.height == shape.height && found.width == shape.width) || stretch(d, shape);
}

bool image_read(const char *path, Shape shape, ImageRules *rules, Picture *picture, Error *error) {
    *picture = (Picture){0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    Decoding decoding = {.path = path, .rules = rules, .error = error};
    bool ok = read_picture(&decoding, stream, shape);
    fclose(stream);
    if (ok)
        *picture = decoding.picture;
    else
        free(decoding.picture.values);
    return ok;
}

static void add_bytes(void *out, void *bytes, int length) {
    text_add_bytes(out, bytes, (size_t)length);
}

void image_encode(Text *out, ImageFormat format, Shape shape, const uint8_t *pixels) {
    if (format == IMAGE_PGM) {
        text_format(out, "P%d\n%u %u\n255\n", shape.channels == 1 ? 5 : 6, shape.width,
                    shape.height);
        text_add_bytes(out, pixels, shape_size(shape));
        return;
    }
    stbi_write_png_to_func(add_bytes, out, (int)shape.width, (int)shape.height, (int)shape.channels,
                           pixels, 0);
}
