#include "data/columns.h"

#include <string.h>
#include <strings.h>

const char *image_heading(const ltlfc_spec *spec, uint32_t stream, Arena *arena) {
    const char *name = spec->streams[stream].name;
    if (spec->stream_count == 1)
        return "image";
    bool taken = csv_same_name(name, "sequence") || csv_same_name(name, "label");
    return taken ? arena_format(arena, "%s_image", name) : name;
}

bool columns_are_named(const ltlfc_spec *spec, const CsvRow *row) {
    bool streams = true;
    for (uint32_t s = 0; s < spec->stream_count; s++)
        streams &= csv_column(row, spec->streams[s].name) != CSV_NO_COLUMN;
    return csv_column(row, "recording") != CSV_NO_COLUMN ||
           (row->count > 1 && (streams || csv_column(row, "sequence") != CSV_NO_COLUMN));
}

static size_t take_column(const CsvRow *header, const char *heading, bool *used) {
    size_t column = csv_column(header, heading);
    if (column == CSV_NO_COLUMN || used[column])
        return CSV_NO_COLUMN;
    used[column] = true;
    return column;
}

size_t take_track_column(const CsvRow *header, const Track *track, bool *used) {
    size_t column = take_column(header, track->heading, used);
    if (column != CSV_NO_COLUMN || !track_is_label(track))
        return column;
    Text heading = {0};
    text_format(&heading, "%ss", track->heading);
    column = take_column(header, heading.bytes, used);
    text_free(&heading);
    return column;
}

typedef struct {
    const ltlfc_spec *spec;
    const CsvRow *header;
    Columns *columns;
    bool *used;
    Text missing;
    Arena arena;
} Search;

static void note_missing(Search *search, const char *heading) {
    text_format(&search->missing, "%s%s", search->missing.length ? ", " : "", heading);
}

/* Under its variable's name alone, a stream's files may be of either kind. */
static size_t take_files(Search *search, uint32_t stream) {
    const char *name = search->spec->streams[stream].name;
    bool alone = search->spec->stream_count == 1;
    const struct {
        const char *heading;
        RowKind rows;
    } choices[] = {
        {alone ? "image" : arena_format(&search->arena, "%s_image", name), ROWS_NAME_IMAGES},
        {alone ? "recording" : arena_format(&search->arena, "%s_recording", name),
         ROWS_NAME_RECORDINGS},
        {name, ROWS_NAME_FILES},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (alone && csv_same_name(choices[i].heading, "symbol"))
            continue;
        size_t column = take_column(search->header, choices[i].heading, search->used);
        if (column != CSV_NO_COLUMN && choices[i].rows != ROWS_NAME_FILES)
            search->columns->rows = choices[i].rows;
        if (column != CSV_NO_COLUMN)
            return column;
    }
    return CSV_NO_COLUMN;
}

/* The numbers of one stream among several are headed with its name: x_1, x_2... */
static const char *number_prefix(Search *search, uint32_t stream) {
    const ltlfc_spec *spec = search->spec;
    return spec->stream_count == 1
               ? ""
               : arena_format(&search->arena, "%s_", spec->streams[stream].name);
}

static bool has_numbers(Search *search, uint32_t stream) {
    const char *prefix = number_prefix(search, stream);
    for (size_t i = 0; i < search->header->count; i++)
        if (!search->used[i] && strncasecmp(search->header->cells[i], prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static void take_named_columns(Search *search, const Tracks *tracks) {
    const ltlfc_spec *spec = search->spec;
    Columns *columns = search->columns;
    columns->sequence = take_column(search->header, "sequence", search->used);
    columns->label = take_column(search->header, "label", search->used);
    bool files = false, numbers = true;
    for (uint32_t s = 0; s < spec->stream_count; s++)
        files |= (columns->files[s] = take_files(search, s)) != CSV_NO_COLUMN;
    for (size_t i = 0; i < tracks->count; i++)
        columns->tracks[i] = take_track_column(search->header, &tracks->items[i], search->used);
    for (uint32_t s = 0; s < spec->stream_count; s++)
        numbers &= has_numbers(search, s);
    if (columns->sequence == CSV_NO_COLUMN && (!files || columns->rows == ROWS_NAME_IMAGES))
        note_missing(search, "sequence");
    else if (!files && numbers)
        columns->rows = ROWS_HOLD_NUMBERS;
    else if (columns->sequence == CSV_NO_COLUMN)
        columns->rows = ROWS_NAME_RECORDINGS;
    for (uint32_t s = 0; s < spec->stream_count && columns->rows != ROWS_HOLD_NUMBERS; s++)
        if (columns->files[s] == CSV_NO_COLUMN)
            note_missing(search, image_heading(spec, s, &search->arena));
}

static bool check_header(const Search *search, Error *error) {
    const CsvRow *header = search->header;
    for (size_t i = 0; i < header->count; i++)
        for (size_t other = i + 1; search->used[i] && other < header->count; other++)
            if (strcmp(header->cells[other], header->cells[i]) == 0)
                return fail(error, STATUS_INPUT, "%s:%zu: two columns are headed %s", header->path,
                            header->line, header->cells[i]);
    if (search->missing.length == 0)
        return true;
    Text found = {0};
    csv_describe(&found, header);
    error_set(error, STATUS_INPUT, "%s:%zu: the header lacks %s; its columns are: %s%s",
              header->path, header->line, search->missing.bytes, text_string(&found),
              search->spec->stream_count == 1
                  ? ". A table with a row for each sequence has a column named recording"
                  : "");
    text_free(&found);
    return false;
}

bool columns_find(const ltlfc_spec *spec, const Tracks *tracks, const CsvRow *header,
                  Channels *channels, Columns *columns, Error *error) {
    *columns = (Columns){.files = allocate(spec->stream_count, sizeof *columns->files),
                         .numbers = allocate(spec->stream_count, sizeof *columns->numbers),
                         .tracks = allocate(tracks->count, sizeof *columns->tracks),
                         .stream_count = spec->stream_count};
    Search search = {.spec = spec, .header = header, .columns = columns};
    search.used = arena_allocate(&search.arena, header->count, sizeof(bool));
    take_named_columns(&search, tracks);
    bool ok = check_header(&search, error);
    for (uint32_t s = 0; ok && s < spec->stream_count && columns->rows == ROWS_HOLD_NUMBERS; s++)
        ok = channels_find(channels, header, number_prefix(&search, s), search.used,
                           &columns->numbers[s], error);
    for (size_t i = 0; ok && i < header->count; i++)
        if (!search.used[i])
            fprintf(stderr, "%s:%zu: warning: the column '%s' is not used\n", header->path,
                    header->line, header->cells[i]);
    text_free(&search.missing);
    arena_free(&search.arena);
    return ok;
}

void columns_free(Columns *columns) {
    for (size_t s = 0; s < columns->stream_count; s++)
        free(columns->numbers[s].items);
    free(columns->numbers);
    free(columns->files);
    free(columns->tracks);
}
