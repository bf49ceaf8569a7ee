/* The IDX format: two zero bytes, the element type, the number of dimensions, each dimension as a
 * big-endian word, and then the elements. */
#include "base/file.h"
#include "data/classes.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { UNSIGNED_BYTE = 8, MAX_DIMENSIONS = 4, MAX_IMAGES = 10000000 };

typedef struct {
    Text path;
    gzFile stream;
    uint32_t dimension_count, dimensions[MAX_DIMENSIONS];
} IdxFile;

static bool is_named(const char *name, Part part, const char *kind) {
    bool in_part = part == PART_TRAIN ? strcasestr(name, "train") != NULL
                                      : strcasestr(name, "t10k") || strcasestr(name, "test");
    return name[0] != '.' && in_part && strcasestr(name, kind) && strcasestr(name, "idx") &&
           (path_has_extension(name, "ubyte") || path_has_extension(name, ".gz") ||
            path_has_extension(name, ".idx"));
}

static bool is_gzip_of(const char *name, const char *plain) {
    size_t length = strlen(plain);
    return strncmp(name, plain, length) == 0 && strcasecmp(name + length, ".gz") == 0;
}

/* Data sets spell their file names in several ways, and some keep a file beside its gzip. */
static bool choose_name(DIR *listing, Part part, const char *kind, Text *chosen, Error *error) {
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (!is_named(name, part, kind) || (chosen->length && is_gzip_of(name, chosen->bytes)))
            continue;
        if (chosen->length && !is_gzip_of(chosen->bytes, name))
            return fail(error, STATUS_INPUT, "both %s and %s; keep one data set in a folder",
                        chosen->bytes, name);
        text_clear(chosen);
        text_add(chosen, name);
    }
    return chosen->length > 0 ||
           fail(error, STATUS_INPUT, "no IDX file named like %s-%s-idx%d-ubyte, gzipped or not",
                part == PART_TRAIN ? "train" : "t10k", kind, strcmp(kind, "images") == 0 ? 3 : 1);
}

static bool find_file(const char *folder, Part part, const char *kind, Text *path, Error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return fail(error, STATUS_INPUT, "cannot read the folder %s: %s", folder, strerror(errno));
    Text name = {0};
    bool ok = choose_name(listing, part, kind, &name, error);
    if (ok)
        text_format(path, "%s/%s", folder, name.bytes);
    else
        error_prefix(error, "%s holds ", folder);
    text_free(&name);
    closedir(listing);
    return ok;
}

/* Whether the stream has met nothing worse than its end. */
static bool check_stream(const IdxFile *file, Error *error) {
    int code;
    gzerror(file->stream, &code);
    if (code == Z_ERRNO)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", file->path.bytes, strerror(errno));
    return code == Z_OK || fail(error, STATUS_INPUT, "%s is %s", file->path.bytes,
                                code == Z_BUF_ERROR ? "truncated" : "a damaged gzip file");
}

static bool read_bytes(IdxFile *file, void *bytes, size_t count, Error *error) {
    if (gzfread(bytes, 1, count, file->stream) == count)
        return true;
    return check_stream(file, error) &&
           fail(error, STATUS_INPUT, "%s is truncated: it ends after %ld bytes", file->path.bytes,
                (long)gztell(file->stream));
}

/* Reading to the end is also what checks a gzip file's sum. */
static bool read_end(IdxFile *file, Error *error) {
    if (gzgetc(file->stream) != -1)
        return fail(error, STATUS_INPUT, "%s is longer than its IDX header says", file->path.bytes);
    return check_stream(file, error);
}

static bool open_path(IdxFile *file, Error *error) {
    const char *path = file->path.bytes;
    file->stream = gzopen(path, "rb");
    if (!file->stream)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    gzbuffer(file->stream, 1 << 17);
    uint8_t word[4];
    if (!read_bytes(file, word, sizeof word, error))
        return false;
    if (word[0] != 0 || word[1] != 0 || word[3] == 0 || word[3] > MAX_DIMENSIONS)
        return fail(error, STATUS_INPUT, "%s is not an IDX file", path);
    if (word[2] != UNSIGNED_BYTE)
        return fail(error, STATUS_INPUT, "%s holds IDX type 0x%02x, not unsigned bytes (0x08)",
                    path, word[2]);
    file->dimension_count = word[3];
    for (uint32_t i = 0; i < file->dimension_count; i++) {
        if (!read_bytes(file, word, sizeof word, error))
            return false;
        for (size_t k = 0; k < sizeof word; k++)
            file->dimensions[i] = file->dimensions[i] << 8 | word[k];
    }
    return true;
}

static bool open_file(IdxFile *file, const char *folder, Part part, const char *kind,
                      Error *error) {
    return find_file(folder, part, kind, &file->path, error) && open_path(file, error);
}

static void close_file(IdxFile *file) {
    if (file->stream)
        gzclose(file->stream);
    text_free(&file->path);
}

static bool check_images(const IdxFile *images, Shape *shape, Error *error) {
    const char *path = images->path.bytes;
    const uint32_t *size = images->dimensions;
    *shape = (Shape){images->dimension_count == 4 ? size[3] : 1, size[1], size[2]};
    if (shape_size(*shape) == 0 || (shape->channels != 1 && shape->channels != 3))
        return fail(error, STATUS_INPUT,
                    "%s does not hold images: its IDX dimensions must be count, height, width and, "
                    "for colour, 3",
                    path);
    if (shape->height > MAX_IMAGE_SIDE || shape->width > MAX_IMAGE_SIDE || size[0] > MAX_IMAGES)
        return fail(error, STATUS_LIMIT,
                    "%s has %u images of %u x %u; the limit is %d images of %d x %d", path, size[0],
                    shape->width, shape->height, MAX_IMAGES, MAX_IMAGE_SIDE, MAX_IMAGE_SIDE);
    return true;
}

static bool check_labels(const IdxFile *images, const IdxFile *labels, Error *error) {
    const char *path = images->path.bytes;
    const uint32_t *size = images->dimensions;
    if (labels->dimension_count != 1)
        return fail(error, STATUS_INPUT, "%s does not hold labels: it has %u IDX dimensions, not 1",
                    labels->path.bytes, labels->dimension_count);
    if (size[0] != labels->dimensions[0])
        return fail(error, STATUS_INPUT, "%s has %u images, but %s has %u labels", path, size[0],
                    labels->path.bytes, labels->dimensions[0]);
    return true;
}

static bool read_images(IdxFile *images, IdxFile *labels, ImageClass *classes, Samples *samples,
                        Error *error) {
    size_t bytes = shape_size(samples->shape);
    uint8_t *unwanted = allocate(bytes, 1);
    bool ok = true;
    for (uint32_t i = 0; ok && i < images->dimensions[0]; i++) {
        uint8_t label, *pixels = unwanted;
        ok = read_bytes(labels, &label, 1, error);
        if (ok && classes[label].wanted) {
            VEC_PUSH(classes[label].images, (uint32_t)samples->count);
            pixels = samples_add(samples, error);
        }
        ok = ok && pixels && read_bytes(images, pixels, bytes, error);
    }
    free(unwanted);
    return ok && read_end(images, error) && read_end(labels, error);
}

static bool check_classes(const IdxFile *labels, const ImageClass *classes, Error *error) {
    for (int c = 0; c < CLASS_COUNT; c++)
        if (classes[c].wanted && classes[c].images.count == 0)
            return fail(error, STATUS_INPUT,
                        "%s has no images of class %d; --classes chooses each symbol's class",
                        labels->path.bytes, c);
    return true;
}

bool idx_read(const char *folder, Part part, ImageClass classes[CLASS_COUNT], Samples *samples,
              Error *error) {
    IdxFile images = {0}, labels = {0};
    bool ok = open_file(&images, folder, part, "images", error) &&
              open_file(&labels, folder, part, "labels", error) &&
              check_images(&images, &samples->shape, error) &&
              check_labels(&images, &labels, error) &&
              read_images(&images, &labels, classes, samples, error) &&
              check_classes(&labels, classes, error);
    close_file(&images);
    close_file(&labels);
    return ok;
}

bool idx_read_images(const char *path, Samples *samples, Error *error) {
    IdxFile images = {0};
    Shape shape;
    text_add(&images.path, path);
    bool ok = open_path(&images, error) && check_images(&images, &shape, error) &&
              samples_expect(samples, shape, false, path, error);
    for (uint32_t i = 0; ok && i < images.dimensions[0]; i++) {
        void *pixels = samples_add(samples, error);
        ok = pixels && read_bytes(&images, pixels, shape_size(shape), error);
    }
    ok = ok && read_end(&images, error);
    close_file(&images);
    return ok;
}
