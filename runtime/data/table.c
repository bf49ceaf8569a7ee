#include "data/table.h"

#include "base/file.h"
#include "data/automaton.h"
#include "data/columns.h"
#include "data/image_file.h"

#include <string.h>

typedef struct {
    size_t first_line, label_line; /* 0 until a row gives the label */
} Origin;

typedef struct {
    uint32_t label; /* in the set's truth */
    size_t line;
} LabelOrigin;

typedef struct {
    const ltlfc_spec *spec;
    TableOptions options;
    TestSet *set;
    Columns columns;
    Names sequences, paths, labelled;
    VEC(Origin) origins;            /* by sequence */
    VEC(LabelOrigin) label_origins; /* by name in `labelled` */
    VEC(uint32_t) row_sequences;    /* the set's frames are in row order until the end */
    uint8_t *decoded;               /* room for one colour image */
    Arena arena;
} Reader;

static bool is_header(void *context, const CsvRow *row) {
    (void)context;
    return row->count > 1 && csv_column(row, "sequence") != CSV_NO_COLUMN;
}

static bool take_header(void *context, const CsvRow *header, Error *error) {
    Reader *reader = context;
    return columns_find(reader->spec, header, !reader->options.unlabelled, &reader->arena,
                        &reader->columns, error);
}

/* Keeps the first channel, unless the others differ from it. */
static bool make_grey(uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (pixels[3 * i] != pixels[3 * i + 1] || pixels[3 * i] != pixels[3 * i + 2])
            return false;
    for (size_t i = 0; i < count; i++)
        pixels[i] = pixels[3 * i];
    return true;
}

/* Gives the grey images read so far three channels. */
static bool widen_to_colour(Dataset *data, Error *error) {
    Dataset wide = {.shape = {3, data->shape.height, data->shape.width}};
    for (size_t i = 0; i < data->images.count; i++) {
        uint8_t *pixels = dataset_add_image(&wide, error);
        if (!pixels) {
            dataset_free(&wide);
            return false;
        }
        for (size_t j = 0; j < shape_size(wide.shape); j++)
            pixels[j] = data->images.items[i][j / 3];
    }
    Dataset grey = {.images = data->images, .blocks = data->blocks};
    wide.frames = data->frames;
    wide.sequences = data->sequences;
    *data = wide;
    dataset_free(&grey);
    return true;
}

static bool add_image(Reader *reader, const char *path, Error *error) {
    Dataset *data = &reader->set->data;
    bool undecided = reader->options.shape.channels == 0 && data->shape.channels == 1;
    Shape shape = {undecided ? 3 : data->shape.channels, data->shape.height, data->shape.width};
    if (!image_read(path, shape, reader->decoded, error))
        return false;
    if (undecided && !make_grey(reader->decoded, shape_size(data->shape)) &&
        !widen_to_colour(data, error))
        return false;
    uint8_t *pixels = dataset_add_image(data, error);
    return pixels && memcpy(pixels, reader->decoded, shape_size(data->shape));
}

/* The image's number in the set; it is decoded the first time that a row names it. */
static bool find_image(Reader *reader, const CsvRow *row, const char *cell, uint32_t *image,
                       Error *error) {
    *image = names_intern(&reader->paths, cell);
    if (*image < reader->set->data.images.count)
        return true;
    Text path = {0};
    path_beside(&path, row->path, cell);
    for (size_t i = path.length - strlen(cell); i < path.length; i++)
        if (path.bytes[i] == '\\') /* as Windows writes paths */
            path.bytes[i] = '/';
    bool ok = add_image(reader, path.bytes, error);
    text_free(&path);
    return ok;
}

static bool label_image(Reader *reader, ImageLabel label, const char *cell, size_t line,
                        Error *error) {
    ImageLabels *truth = &reader->set->truth;
    if (!parse_reading(&reader->spec->classifiers[label.classifier], cell, &label.reading, error))
        return false;
    char key[32];
    snprintf(key, sizeof key, "%u %u", label.image, label.classifier);
    uint32_t known = names_intern(&reader->labelled, key);
    if (known == reader->label_origins.count) {
        VEC_PUSH(reader->label_origins, (LabelOrigin){(uint32_t)truth->count, line});
        VEC_PUSH(*truth, label);
    }
    LabelOrigin origin = reader->label_origins.items[known];
    return truth->items[origin.label].reading == label.reading ||
           fail(error, STATUS_INPUT, "%s is labelled %s here, but otherwise on line %zu",
                reader->paths.list.items[label.image], cell, origin.line);
}

static bool take_frames(Reader *reader, const CsvRow *row, Error *error) {
    const ltlfc_spec *spec = reader->spec;
    for (uint32_t stream = 0; stream < spec->stream_count; stream++) {
        const char *path = row->cells[reader->columns.images[stream]];
        size_t symbol = reader->columns.symbols[stream];
        ImageLabel label = {.classifier = spec->streams[stream].classifier};
        if (!*path)
            return fail(error, STATUS_INPUT, "the %s cell is empty",
                        image_heading(spec, stream, &reader->arena));
        if (!find_image(reader, row, path, &label.image, error))
            return false;
        VEC_PUSH(reader->set->data.frames, label.image);
        if (!reader->options.unlabelled && symbol != CSV_NO_COLUMN && *row->cells[symbol] &&
            !label_image(reader, label, row->cells[symbol], row->line, error))
            return false;
    }
    return true;
}

/* One row of a sequence is enough to label it. */
static bool take_label(Reader *reader, uint32_t index, const CsvRow *row, Error *error) {
    if (reader->options.unlabelled || !*row->cells[reader->columns.label])
        return true;
    Sequence *sequence = &reader->set->data.sequences.items[index];
    Origin *origin = &reader->origins.items[index];
    bool accepted;
    if (!parse_label(row->cells[reader->columns.label], &accepted, error))
        return false;
    if (origin->label_line == 0) {
        origin->label_line = row->line;
        sequence->accepted = accepted;
    }
    return sequence->accepted == accepted ||
           fail(error, STATUS_INPUT, "the label of sequence %s changes: on line %zu it is %s",
                reader->sequences.list.items[index], origin->label_line,
                sequence->accepted ? "accepted" : "rejected");
}

static bool take_step(Reader *reader, const CsvRow *row, Error *error) {
    Dataset *data = &reader->set->data;
    const char *name = row->cells[reader->columns.sequence];
    if (!*name)
        return fail(error, STATUS_INPUT, "the sequence cell is empty; every row needs it");
    uint32_t index = names_intern(&reader->sequences, name);
    if (index == data->sequences.count) {
        VEC_PUSH(data->sequences, (Sequence){0});
        VEC_PUSH(reader->origins, (Origin){.first_line = row->line});
    }
    if (++data->sequences.items[index].length > MAX_SEQUENCE_LENGTH)
        return fail(error, STATUS_LIMIT, "sequence %s passes the limit of %d steps", name,
                    MAX_SEQUENCE_LENGTH);
    if (data->frames.count >= MAX_FRAMES)
        return fail(error, STATUS_LIMIT, "the table passes the limit of %d frames", MAX_FRAMES);
    VEC_PUSH(reader->row_sequences, index);
    return take_label(reader, index, row, error) && take_frames(reader, row, error);
}

static bool take_row(void *context, const CsvRow *row, Error *error) {
    bool ok = take_step(context, row, error);
    if (!ok)
        error_prefix(error, "%s:%zu: ", row->path, row->line);
    return ok;
}

/* Rows of different sequences may be interleaved. */
static void group_frames(Reader *reader) {
    Dataset *data = &reader->set->data;
    uint32_t streams = reader->spec->stream_count, end = 0;
    for (size_t i = 0; i < data->sequences.count; i++)
        data->sequences.items[i].first = end += data->sequences.items[i].length * streams;
    uint32_t *grouped = allocate(data->frames.capacity, sizeof *grouped);
    for (size_t row = reader->row_sequences.count; row-- > 0;) {
        Sequence *sequence = &data->sequences.items[reader->row_sequences.items[row]];
        sequence->first -= streams;
        memcpy(grouped + sequence->first, data->frames.items + row * streams,
               streams * sizeof *grouped);
    }
    free(data->frames.items);
    data->frames.items = grouped;
}

static bool check_labels(const Reader *reader, const char *path, Error *error) {
    const Dataset *data = &reader->set->data;
    bool *possible = possible_labels(&reader->spec->automaton, dataset_longest(data)), ok = true;
    for (size_t i = 0; ok && i < data->sequences.count; i++) {
        Sequence sequence = data->sequences.items[i];
        Origin origin = reader->origins.items[i];
        const char *name = reader->sequences.list.items[i];
        if (origin.label_line == 0)
            ok = fail(error, STATUS_INPUT, "%s:%zu: sequence %s has no label on any row", path,
                      origin.first_line, name);
        else if (!possible[2 * sequence.length + sequence.accepted])
            ok =
                fail(error, STATUS_INPUT,
                     "%s:%zu: sequence %s is labelled %s, but the spec %s every trace of %u step%s",
                     path, origin.label_line, name, sequence.accepted ? "accepted" : "rejected",
                     sequence.accepted ? "rejects" : "accepts", sequence.length,
                     plural(sequence.length));
    }
    free(possible);
    return ok;
}

bool table_read(const ltlfc_spec *spec, const char *path, TableOptions options, TestSet *set,
                Names *names, Error *error) {
    Reader reader = {.spec = spec, .options = options, .set = set};
    Shape shape = options.shape;
    set->data.shape = (Shape){shape.channels ? shape.channels : 1, shape.height, shape.width};
    reader.decoded = arena_allocate(&reader.arena, 3, shape_size(set->data.shape));
    const CsvReader csv = {is_header, take_header, take_row, &reader, stderr};
    bool ok = csv_read(path, &csv, error);
    if (ok && set->data.sequences.count == 0)
        ok = fail(error, STATUS_INPUT, "%s has a header but no rows", path);
    ok = ok && (options.unlabelled || check_labels(&reader, path, error));
    if (ok)
        group_frames(&reader);
    if (names)
        *names = reader.sequences;
    else
        names_free(&reader.sequences);
    names_free(&reader.paths);
    names_free(&reader.labelled);
    free(reader.origins.items);
    free(reader.label_origins.items);
    free(reader.row_sequences.items);
    arena_free(&reader.arena);
    return ok;
}
