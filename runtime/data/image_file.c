#include "data/image_file.h"

#include <ctype.h>
#include <errno.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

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

typedef struct {
    bool has_alpha;
    int white; /* the value of full brightness */
} Header;

/* The third number in the header of a PGM or PPM. stb checks it, but does not apply it. */
static int read_white(FILE *stream) {
    int number = 0, c = 0;
    fseek(stream, 2, SEEK_SET);
    for (int found = 0; found < 3 && c != EOF; found++) {
        for (bool comment = false; c != EOF && (comment || !isdigit(c)); c = getc(stream))
            comment = c == '#' || (comment && c != '\n' && c != '\r');
        for (number = 0; isdigit(c); c = getc(stream))
            number = number > UINT8_MAX ? number : 10 * number + c - '0';
    }
    rewind(stream);
    return number;
}

/* stb would also try formats with no signature, and so find a picture in almost anything. */
static bool read_header(FILE *stream, const char *path, Header *header, Error *error) {
    char signature[3] = {0};
    bool known = fread(signature, 1, 2, stream) == 2 && strlen(signature) == 2 &&
                 !strchr(signature, ' ') && strstr("\x89P \xff\xd8 BM P5 P6", signature);
    if (ferror(stream))
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!known)
        return fail(error, STATUS_INPUT, "%s is not a PNG, JPEG, BMP or binary PGM image", path);
    rewind(stream);
    int width, height, channels;
    header->white = signature[0] == 'P' ? read_white(stream) : UINT8_MAX;
    if (!stbi_info_from_file(stream, &width, &height, &channels) || width == 0 || height == 0 ||
        header->white == 0)
        return fail(error, STATUS_INPUT, "%s is a broken image: its header is unreadable", path);
    if (width > MAX_FILE_SIDE || height > MAX_FILE_SIDE || height < -MAX_FILE_SIDE)
        return fail(error, STATUS_LIMIT, "%s is %d x %d pixels; the limit is %d on each side", path,
                    width, height, MAX_FILE_SIDE);
    if (header->white > UINT8_MAX)
        return fail(error, STATUS_INPUT, "%s has 16 bits a pixel; save it with 8, or as PNG", path);
    header->has_alpha = channels % 2 == 0;
    return true;
}

/* False if that loses the picture, as it does for black ink on a transparent ground. */
static bool drop_alpha(uint8_t *pixels, size_t count, size_t channels) {
    bool colour_varies = false, alpha_varies = false;
    uint8_t first_alpha = pixels[channels];
    for (size_t i = 1; i < count; i++) {
        const uint8_t *pixel = pixels + i * (channels + 1);
        colour_varies |= memcmp(pixel, pixels, channels) != 0;
        alpha_varies |= pixel[channels] != first_alpha;
        memmove(pixels + i * channels, pixel, channels);
    }
    return colour_varies || !alpha_varies;
}

static void brighten(uint8_t *values, size_t count, int white) {
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] < white ? (values[i] * UINT8_MAX + white / 2) / white : UINT8_MAX;
}

static bool decode(FILE *stream, const char *path, Header header, Shape shape, uint8_t *pixels,
                   Error *error) {
    static const stbi_io_callbacks CALLBACKS = {read_bytes, skip_bytes, at_end};
    Reader reader = {.stream = stream};
    int width, height, channels = (int)shape.channels, in_file;
    uint8_t *decoded = stbi_load_from_callbacks(&CALLBACKS, &reader, &width, &height, &in_file,
                                                channels + header.has_alpha);
    bool ok = decoded && !reader.ran_out;
    if (ok && header.white < UINT8_MAX)
        brighten(decoded, (size_t)width * height * channels, header.white);
    if (!ok)
        error_set(error, STATUS_INPUT, "%s is a broken image: %s", path,
                  reader.ran_out ? "it is cut short" : stbi_failure_reason());
    else if (header.has_alpha && !drop_alpha(decoded, (size_t)width * height, shape.channels))
        ok = fail(error, STATUS_INPUT,
                  "%s is drawn in transparency alone; save it on an opaque background", path);
    else if ((uint32_t)width == shape.width && (uint32_t)height == shape.height)
        memcpy(pixels, decoded, shape_size(shape));
    else if (!stbir_resize_uint8(decoded, width, height, 0, pixels, (int)shape.width,
                                 (int)shape.height, 0, channels))
        ok = fail(error, STATUS_SYSTEM, "no memory to resize %s", path);
    stbi_image_free(decoded);
    return ok;
}

bool image_read(const char *path, Shape shape, uint8_t *pixels, Error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    Header header;
    bool ok = read_header(stream, path, &header, error) &&
              decode(stream, path, header, shape, pixels, error);
    fclose(stream);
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
