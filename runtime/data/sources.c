#include "data/sources.h"

#include "base/file.h"
#include "data/video.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char *const ARRAYS[] = {".npy", ".npz", NULL};
static const char *const TABLES[] = {".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", NULL};

InputSource input_source_copy(const InputSource *source) {
    InputSource copy = {source->image,
                        source->windowing,
                        {.chosen = source->channels.chosen},
                        source->encoding,
                        .rules = source->rules};
    for (size_t i = 0; i < source->channels.names.list.count; i++)
        names_intern(&copy.channels.names, source->channels.names.list.items[i]);
    return copy;
}

void input_source_free(InputSource *source) {
    names_free(&source->channels.names);
}

/* Where decoded pictures go. */
typedef struct {
    const InputSource *source;
    const char *path;
    Samples *samples;
    Shape shape; /* that they are decoded to */
} Pictures;

static Pictures pictures_for(const InputSource *source, const char *path, Samples *samples) {
    Pictures pictures = {source, path, samples, source->image};
    if (pictures.shape.channels == 0)
        pictures.shape.channels = 3;
    return pictures;
}

/* Keeps the first channel, unless the others differ from it. */
static bool make_grey(Picture *picture) {
    const size_t bytes = picture->floats ? sizeof(float) : 1, area = shape_area(picture->shape);
    char *values = picture->values;
    for (const char *pixel = values; pixel < values + 3 * bytes * area; pixel += 3 * bytes)
        if (memcmp(pixel, pixel + bytes, 2 * bytes) != 0)
            return false;
    for (size_t i = 1; i < area; i++)
        memcpy(values + i * bytes, values + 3 * i * bytes, bytes);
    picture->shape.channels = 1;
    return true;
}

/* Gives the grey images read so far three channels. */
static bool widen_to_colour(Samples *grey, Error *error) {
    const size_t bytes = grey->floats ? sizeof(float) : 1;
    Samples wide = {.shape = {3, grey->shape.height, grey->shape.width}, .floats = grey->floats};
    for (size_t i = 0; i < grey->count; i++) {
        char *values = samples_add(&wide, error);
        if (!values) {
            samples_free(&wide);
            return false;
        }
        for (size_t j = 0; j < shape_size(wide.shape); j++)
            memcpy(values + j * bytes, (const char *)grey->items[i] + j / 3 * bytes, bytes);
    }
    samples_free(grey);
    *grey = wide;
    return true;
}

static bool add_picture(const Pictures *pictures, Picture picture, Error *error) {
    Samples *samples = pictures->samples;
    Shape grey = {1, picture.shape.height, picture.shape.width};
    bool grey_so_far = samples->count == 0 ||
                       (shapes_equal(samples->shape, grey) && samples->floats == picture.floats);
    if (pictures->source->image.channels == 0 && grey_so_far && !make_grey(&picture) &&
        samples->count > 0 && !widen_to_colour(samples, error))
        return false;
    void *kept = samples_expect(samples, picture.shape, picture.floats, pictures->path, error)
                     ? samples_add(samples, error)
                     : NULL;
    return kept && memcpy(kept, picture.values, sample_bytes(samples));
}

static bool add_video_frame(void *context, uint8_t *pixels, Error *error) {
    const Pictures *pictures = context;
    return add_picture(pictures, (Picture){pictures->shape, false, pixels}, error);
}

static bool add_image_file(InputSource *source, const char *path, Samples *samples, Error *error) {
    Pictures pictures = pictures_for(source, path, samples);
    Picture picture;
    bool ok = image_read(path, pictures.shape, &source->rules, &picture, error) &&
              add_picture(&pictures, picture, error);
    free(picture.values);
    return ok;
}

bool source_add_one(InputSource *source, const char *path, Samples *samples, Error *error) {
    if (!path_has_extension(path, ".npy"))
        return add_image_file(source, path, samples, error);
    Array array;
    if (!npy_read(path, &array, error))
        return false;
    if (array.rank == MAX_ARRAY_RANK) {
        block_free(&array.block);
        return fail(error, STATUS_INPUT, "%s has %d dimensions, too many for one step", path,
                    MAX_ARRAY_RANK);
    }
    memmove(array.shape + 1, array.shape, array.rank++ * sizeof *array.shape);
    array.shape[0] = 1;
    return samples_add_array(samples, &array, (Windowing){0}, path, error);
}

static bool has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !path_has_extension(path, *extensions))
        extensions++;
    return *extensions != NULL;
}

bool looks_like_recording(const char *path) {
    static const char *const VIDEOS[] = {".mp4", ".m4v", ".mov",  ".mkv", ".webm", ".avi", ".mpg",
                                         ".wmv", ".ogv", ".mpeg", ".y4m", ".gif",  NULL};
    struct stat status;
    return has_any_extension(path, ARRAYS) || has_any_extension(path, TABLES) ||
           has_any_extension(path, VIDEOS) || (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

/* Runs of digits compare as numbers, whatever zeros pad them, and letter case is ignored. */
static int compare_naturally(const struct dirent **left, const struct dirent **right) {
    const char *a = (*left)->d_name, *b = (*right)->d_name;
    while (*a && *b) {
        size_t run = 1;
        int order = tolower((unsigned char)*a) - tolower((unsigned char)*b);
        if (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            run = strspn(a, "0123456789");
            size_t other = strspn(b, "0123456789");
            order = run != other ? (run < other ? -1 : 1) : strncmp(a, b, run);
        }
        if (order != 0)
            return order;
        a += run;
        b += run;
    }
    return *a || *b ? (*a ? 1 : -1) : strcmp((*left)->d_name, (*right)->d_name);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool add_folder(InputSource *source, const char *folder, Samples *samples, Error *error) {
    /* Those that we cannot decode are listed too: they must be refused, not leave a gap. */
    static const char *const FRAMES[] = {".png", ".jpg", ".jpeg", ".bmp",  ".pgm",  ".ppm", ".npy",
                                         ".tif", ".gif", ".tiff", ".webp", ".heic", NULL};
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, compare_naturally);
    if (count < 0)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", folder, strerror(errno));
    size_t before = samples->count;
    bool ok = true;
    Text path = {0};
    for (int i = 0; i < count; i++) {
        text_clear(&path);
        text_format(&path, "%s/%s", folder, entries[i]->d_name);
        bool wanted = ok && has_any_extension(path.bytes, FRAMES);
        if (wanted && source->files)
            names_intern(source->files, entries[i]->d_name);
        if (wanted)
            ok = source_add_one(source, path.bytes, samples, error);
        else if (ok)
            fprintf(stderr, "note: %s is not a frame\n", path.bytes);
        free(entries[i]);
    }
    free(entries);
    text_free(&path);
    return ok && (samples->count > before ||
                  fail(error, STATUS_INPUT, "the folder %s has no frames", folder));
}

static bool add_frames(InputSource *source, const char *path, bool folder, Samples *samples,
                       Error *error) {
    if (source->windowing.window)
        return fail(error, STATUS_INPUT,
                    "%s is no .npy or .csv file, but --window cuts a signal of [samples, channels]",
                    path);
    Pictures pictures = pictures_for(source, path, samples);
    return folder ? add_folder(source, path, samples, error)
                  : video_read(path, pictures.shape, add_video_frame, &pictures, error);
}

bool source_add_recording(InputSource *source, const char *path, const SideColumns *side,
                          Samples *samples, size_t *rows, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    bool folder = S_ISDIR(status.st_mode), table = has_any_extension(path, TABLES), ok;
    size_t before = samples->count, length;
    if (folder || !(table || has_any_extension(path, ARRAYS))) {
        ok = add_frames(source, path, folder, samples, error);
        length = samples->count - before;
    } else {
        Array array = {0};
        ok = table ? signal_csv_read(path, source->encoding, &source->channels, side, &array, error)
                   : npy_read(path, &array, error);
        length = array.shape[0];
        ok = ok && samples_add_array(samples, &array, source->windowing, path, error);
    }
    if (rows)
        *rows = length;
    return ok;
}
