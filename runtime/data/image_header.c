#include "data/image_header.h"

#include <ctype.h>
#include <errno.h>
#include <stb_image.h>
#include <string.h>

/* Past the end of the file it is all ones. */
static uint32_t read_number(FILE *stream, int bytes, bool little_endian) {
    uint32_t number = 0;
    for (int i = 0; i < bytes; i++)
        number |= (uint32_t)(uint8_t)getc(stream) << 8 * (little_endian ? i : bytes - 1 - i);
    return number;
}

static bool comes_next(FILE *stream, const char *expected, size_t length) {
    char found[8];
    return fread(found, 1, length, stream) == length && memcmp(found, expected, length) == 0;
}

/* EXIF data is laid out as a TIFF file, and the tag lies in its first directory. */
static void read_exif(FILE *stream, ImageHeader *header) {
    enum { ORIENTATION_TAG = 0x112, LONG_TYPE = 4 };
    long start = ftell(stream);
    bool little = comes_next(stream, "II*\0", 4);
    long directory = start + (long)read_number(stream, 4, little);
    fseek(stream, directory, SEEK_SET);
    long count = read_number(stream, 2, little);
    for (long i = 0; i < count && !feof(stream); i++) {
        uint32_t tag = read_number(stream, 2, little), type = read_number(stream, 2, little);
        read_number(stream, 4, little);
        uint32_t value = read_number(stream, type == LONG_TYPE ? 4 : 2, little);
        if (type != LONG_TYPE)
            read_number(stream, 2, little);
        if (tag == ORIENTATION_TAG && value >= 1 && value <= 8)
            header->orientation = (int)value;
    }
}

static void read_jpeg_segments(FILE *stream, ImageHeader *header) {
    enum { MARK = 0xff, APP1 = 0xe1, START_OF_SCAN = 0xda };
    for (long next = 2; fseek(stream, next, SEEK_SET) == 0 && getc(stream) == MARK;) {
        int kind = MARK;
        while (kind == MARK)
            kind = getc(stream);
        if (kind == START_OF_SCAN || kind == EOF)
            return;
        next = ftell(stream);
        next += (long)read_number(stream, 2, false);
        if (kind == APP1 && comes_next(stream, "Exif\0", 6)) {
            read_exif(stream, header);
            return;
        }
    }
}

static void read_png_chunks(FILE *stream, ImageHeader *header) {
    enum { SIGNATURE_BYTES = 8, FRAMING_BYTES = 12 };
    bool seen_exif = false;
    for (long next = SIGNATURE_BYTES; fseek(stream, next, SEEK_SET) == 0;) {
        next += FRAMING_BYTES + (long)read_number(stream, 4, false);
        char kind[5] = {0};
        if (fread(kind, 1, 4, stream) != 4 || strcmp(kind, "IEND") == 0)
            return;
        header->colour_key |= strcmp(kind, "tRNS") == 0;
        header->animated |= strcmp(kind, "acTL") == 0 && read_number(stream, 4, false) > 1;
        if (strcmp(kind, "eXIf") == 0 && !seen_exif) {
            read_exif(stream, header);
            seen_exif = true;
        }
    }
}

/* The third number in the header of a PGM or PPM is its white, which stb checks but does not apply.
 * Further frames follow the first with headers of their own. */
static void read_netpbm_header(FILE *stream, ImageHeader *header) {
    int number = 0, c = 0;
    fseek(stream, 2, SEEK_SET);
    for (int found = 0; found < 3 && c != EOF; found++) {
        for (bool comment = false; c != EOF && (comment || !isdigit(c)); c = getc(stream))
            comment = c == '#' || (comment && c != '\n' && c != '\r');
        for (number = 0; isdigit(c); c = getc(stream))
            number = number > UINT16_MAX ? number : 10 * number + c - '0';
    }
    header->white = number;
    header->deep = number > UINT8_MAX;
    header->raster = ftell(stream);
    long values = (long)header->width * header->height * header->channels;
    fseek(stream, header->deep ? 2 * values : values, SEEK_CUR);
    header->animated = comes_next(stream, header->channels == 1 ? "P5" : "P6", 2);
}

/* stb would also try formats with no signature, and so find a picture in almost anything. */
static bool read_signature(FILE *stream, const char *path, char signature[3], Error *error) {
    bool known = fread(signature, 1, 2, stream) == 2 && strlen(signature) == 2 &&
                 !strchr(signature, ' ') && strstr("\x89P \xff\xd8 BM P5 P6", signature);
    if (ferror(stream))
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    rewind(stream);
    return known ||
           fail(error, STATUS_INPUT, "%s is not a PNG, JPEG, BMP or binary PGM image", path);
}

static bool refuse_header(const char *path, Error *error) {
    return fail(error, STATUS_INPUT, "%s is a broken image: its header is unreadable", path);
}

bool image_header_read(FILE *stream, const char *path, ImageHeader *header, Error *error) {
    char signature[3] = {0};
    *header = (ImageHeader){.orientation = 1};
    if (!read_signature(stream, path, signature, error))
        return false;
    int width, height;
    if (!stbi_info_from_file(stream, &width, &height, &header->channels) || width <= 0 ||
        height == 0)
        return refuse_header(path, error);
    if (width > MAX_FILE_SIDE || height > MAX_FILE_SIDE || height < -MAX_FILE_SIDE)
        return fail(error, STATUS_LIMIT, "%s is %d x %d pixels; the limit is %d on each side", path,
                    width, height, MAX_FILE_SIDE);
    header->width = width;
    header->height = height < 0 ? -height : height; /* a BMP that is stored from the top */
    if (signature[0] == 'P') {
        read_netpbm_header(stream, header);
    } else if (signature[0] == '\xff') {
        read_jpeg_segments(stream, header);
    } else if (signature[0] == '\x89') {
        header->deep = stbi_is_16_bit_from_file(stream);
        read_png_chunks(stream, header);
    }
    rewind(stream);
    return signature[0] != 'P' || header->white > 0 || refuse_header(path, error);
}
