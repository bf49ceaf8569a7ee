/* The three kinds of row. */
#include "base/file.h"
#include "data/table_reader.h"

#include <string.h>
#include <unistd.h>

static Text path_in(const CsvRow *row, size_t column) {
    Text path = {0};
    path_beside(&path, row->path, row->cells[column]);
    for (size_t i = path.length - strlen(row->cells[column]); i < path.length; i++)
        if (path.bytes[i] == '\\') /* as Windows writes paths */
            path.bytes[i] = '/';
    return path;
}

bool names_recording(const CsvRow *row, size_t column) {
    Text path = path_in(row, column);
    bool recording = *row->cells[column] && looks_like_recording(text_string(&path));
    text_free(&path);
    return recording;
}

static bool is_read(const TableReader *reader, size_t track, size_t column) {
    return column != CSV_NO_COLUMN && (reader->labels != LABELS_IGNORED ||
                                       !track_is_label(&reader->assembly.tracks.items[track]));
}

/* Adds a cell to each track that has one of these columns. */
static bool take_cells(TableReader *reader, Draft *draft, const size_t *columns, const CsvRow *row,
                       size_t line, Error *error) {
    const Assembly *assembly = &reader->assembly;
    for (size_t i = 0; i < assembly->tracks.count; i++) {
        if (!is_read(reader, i, columns[i]))
            continue;
        Cell cell = {.line = (uint32_t)line};
        if (reader->columns.rows == ROWS_NAME_IMAGES &&
            assembly->tracks.items[i].kind == TRACK_SYMBOL) {
            uint32_t spelling = names_intern(&reader->spellings, row->cells[columns[i]]);
            cell.text = reader->spellings.list.items[spelling];
        }
        if (!track_parse(assembly->spec, &assembly->tracks.items[i], row->cells[columns[i]],
                         row->separator, &cell, error))
            return false;
        VEC_PUSH(draft->tracks[i], cell);
    }
    return true;
}

/* An image is decoded the first time that a row names it. */
bool take_image_row(TableReader *reader, Draft *draft, const CsvRow *row, Error *error) {
    const ltlfc_spec *spec = reader->assembly.spec;
    Samples *images = &reader->assembly.data->images;
    if (reader->source->windowing.window)
        return fail(error, STATUS_INPUT, "--window cuts signals, but this table names images");
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        size_t column = reader->columns.files[s];
        if (!*row->cells[column])
            return fail(error, STATUS_INPUT, "the %s cell is empty",
                        image_heading(spec, s, &reader->arena));
        uint32_t image = names_intern(&reader->images, row->cells[column]);
        VEC_PUSH(draft->frames, image);
        if (image < images->count)
            continue;
        Text path = path_in(row, column);
        bool ok = source_add_one(reader->source, path.bytes, images, error);
        text_free(&path);
        if (!ok)
            return false;
    }
    draft->steps = ++draft->rows;
    return take_cells(reader, draft, reader->columns.tracks, row, row->line, error);
}

bool take_number_row(TableReader *reader, Draft *draft, const CsvRow *row, Error *error) {
    for (uint32_t s = 0; s < reader->assembly.spec->stream_count; s++) {
        if (!channels_read(&reader->source->channels, &reader->columns.numbers[s], row,
                           &draft->numbers[s], error)) {
            error_prefix(error, "with no image or recording column, the inputs are the table's own "
                                "numbers: ");
            return false;
        }
    }
    draft->rows++;
    return take_cells(reader, draft, reader->columns.tracks, row, row->line, error);
}

/* From streams whose images lie one after another, from `first` to the table's end. */
static void list_frames(const TableReader *reader, Draft *draft, size_t first) {
    size_t streams = reader->assembly.spec->stream_count;
    size_t images = reader->assembly.data->images.count - first;
    for (; draft->steps * streams < images; draft->steps++)
        for (size_t s = 0; s < streams; s++)
            VEC_PUSH(draft->frames, (uint32_t)(first + s * (images / streams) + draft->steps));
}

bool cut_numbers(TableReader *reader, Draft *draft, Error *error) {
    Samples *images = &reader->assembly.data->images;
    size_t first = images->count;
    for (uint32_t s = 0; s < reader->assembly.spec->stream_count; s++) {
        Array array = floats_to_array(&draft->numbers[s], reader->columns.numbers[s].count);
        if (!samples_add_array(images, &array, reader->source->windowing, "it", error))
            return false;
    }
    list_frames(reader, draft, first);
    return true;
}

/* The tracks that stand beside the channels in a recording's own CSV. */
typedef struct {
    TableReader *reader;
    Draft *draft;
    size_t *columns; /* by track */
} Beside;

static void find_beside(void *context, const CsvRow *header, bool *used) {
    Beside *beside = context;
    const Tracks *tracks = &beside->reader->assembly.tracks;
    for (size_t i = 0; i < tracks->count; i++) {
        size_t column = take_track_column(header, &tracks->items[i], used);
        beside->columns[i] = beside->draft->tracks[i].count == 0 ? column : CSV_NO_COLUMN;
    }
}

static bool take_beside(void *context, const CsvRow *row, Error *error) {
    Beside *beside = context;
    return take_cells(beside->reader, beside->draft, beside->columns, row,
                      beside->draft->first_line, error);
}

static bool take_recording(TableReader *reader, Draft *draft, const CsvRow *row, uint32_t stream,
                           Error *error) {
    size_t column = reader->columns.files[stream], rows = 0;
    if (!*row->cells[column])
        return fail(error, STATUS_INPUT, "the cell for a recording is empty");
    Beside beside = {reader, draft, allocate(reader->assembly.tracks.count, sizeof(size_t))};
    Text path = path_in(row, column);
    bool ok = source_add_recording(reader->source, path.bytes,
                                   &(SideColumns){find_beside, take_beside, &beside},
                                   &reader->assembly.data->images, &rows, error);
    if (ok && stream > 0 && rows != draft->rows)
        ok = fail(error, STATUS_INPUT, "%s has length %zu, but %s has length %zu", path.bytes, rows,
                  row->cells[reader->columns.files[0]], draft->rows);
    draft->rows = rows;
    text_free(&path);
    free(beside.columns);
    return ok;
}

/* The cell names a file with a line for each step, or holds a given value for them all. */
static bool take_track(const TableReader *reader, Draft *draft, const CsvRow *row, size_t index,
                       Error *error) {
    const ltlfc_spec *spec = reader->assembly.spec;
    const Track *track = &reader->assembly.tracks.items[index];
    size_t column = reader->columns.tracks[index];
    Cells *cells = &draft->tracks[index];
    Cell constant = {0};
    cells->count = 0;
    Text path = path_in(row, column);
    bool ok = !track_is_label(track) &&
              track_parse(spec, track, row->cells[column], row->separator, &constant, error);
    if (ok)
        VEC_PUSH(*cells, constant);
    else if (track_is_label(track) || access(path.bytes, F_OK) == 0)
        ok = track_read_file(spec, track, path.bytes, (Extent){draft->rows, draft->steps}, cells,
                             error);
    else
        error_prefix(error, "there is no file %s, and as a value of ", path.bytes);
    for (size_t i = 0; i < cells->count; i++)
        cells->items[i].line = (uint32_t)row->line;
    text_free(&path);
    return ok;
}

bool take_recording_row(TableReader *reader, Draft *draft, const CsvRow *row, Error *error) {
    size_t first = reader->assembly.data->images.count;
    for (uint32_t s = 0; s < reader->assembly.spec->stream_count; s++)
        if (!take_recording(reader, draft, row, s, error))
            return false;
    list_frames(reader, draft, first);
    for (size_t i = 0; i < reader->assembly.tracks.count; i++) {
        size_t column = reader->columns.tracks[i];
        if (is_read(reader, i, column) && !csv_is_missing(row, column) &&
            !take_track(reader, draft, row, i, error))
            return false;
    }
    return true;
}
