#include "data/table.h"

#include "data/automaton.h"
#include "data/table_reader.h"
#include "data/words.h"

static bool is_header(void *context, const CsvRow *row) {
    const TableReader *reader = context;
    return columns_are_named(reader->assembly.spec, row);
}

static bool take_header(void *context, const CsvRow *header, Error *error) {
    TableReader *reader = context;
    return columns_find(reader->assembly.spec, &reader->assembly.tracks, header,
                        &reader->source->channels, &reader->columns, error);
}

/* One row of a sequence is enough to label it. */
static bool take_label(const TableReader *reader, Draft *draft, const char *name, const CsvRow *row,
                       Error *error) {
    size_t column = reader->columns.label;
    if (reader->labels == LABELS_IGNORED || column == CSV_NO_COLUMN || csv_is_missing(row, column))
        return true;
    bool accepted;
    if (!parse_label(row->cells[column], &accepted, error))
        return false;
    if (draft->label_line == 0) {
        draft->label_line = row->line;
        draft->accepted = accepted;
    }
    return draft->accepted == accepted ||
           fail(error, STATUS_INPUT, "the label of sequence %s changes: on line %zu it is %s", name,
                draft->label_line, draft->accepted ? "accepted" : "rejected");
}

static bool commit(TableReader *reader, size_t index, Error *error) {
    Draft *draft = &reader->drafts.items[index];
    if (reader->labels == LABELS_ASSUMED && draft->label_line == 0) {
        draft->label_line = draft->first_line;
        draft->accepted = true;
    }
    bool ok = (reader->columns.rows != ROWS_HOLD_NUMBERS || cut_numbers(reader, draft, error)) &&
              draft_commit(&reader->assembly, draft, error);
    if (!ok)
        error_prefix(error, "sequence %s: ", reader->table->names.list.items[index]);
    draft_clear(&reader->assembly, draft);
    return ok;
}

/* With no sequence column, a recording is known by its file. */
static bool find_sequence(TableReader *reader, const CsvRow *row, uint32_t *index, Error *error) {
    const Columns *columns = &reader->columns;
    bool named = columns->sequence != CSV_NO_COLUMN;
    const char *name = row->cells[named ? columns->sequence : columns->files[0]];
    if (!*name)
        return fail(error, STATUS_INPUT, "the %s cell is empty; every row needs it",
                    named ? "sequence" : "recording");
    *index = names_intern(&reader->table->names, name);
    if (*index == reader->drafts.count)
        VEC_PUSH(reader->drafts, draft_new(&reader->assembly, row->line));
    else if (columns->rows == ROWS_NAME_RECORDINGS)
        return fail(error, STATUS_INPUT,
                    "%s is on line %zu too, but here a row is a whole recording; %s", name,
                    reader->drafts.items[*index].first_line,
                    named ? "where a file is one step, head its column image or VARIABLE_image"
                          : "to use it twice, give each row a name in a sequence column");
    return take_label(reader, &reader->drafts.items[*index], name, row, error);
}

static bool take_row(void *context, const CsvRow *row, Error *error) {
    TableReader *reader = context;
    Columns *columns = &reader->columns;
    if (columns->rows == ROWS_NAME_FILES)
        columns->rows =
            names_recording(row, columns->files[0]) ? ROWS_NAME_RECORDINGS : ROWS_NAME_IMAGES;
    uint32_t index;
    bool ok = find_sequence(reader, row, &index, error);
    if (ok && columns->rows == ROWS_NAME_RECORDINGS)
        ok = take_recording_row(reader, &reader->drafts.items[index], row, error) &&
             commit(reader, index, error);
    else if (ok)
        ok = (columns->rows == ROWS_NAME_IMAGES ? take_image_row : take_number_row)(
            reader, &reader->drafts.items[index], row, error);
    if (!ok)
        error_prefix(error, "%s:%zu: ", row->path, row->line);
    return ok;
}

/* Where rows are steps, those of different sequences may be interleaved, so none is whole before
 * the table ends. */
static bool commit_rest(TableReader *reader, Error *error) {
    if (reader->drafts.count == 0)
        return fail(error, STATUS_INPUT, "%s has a header but no rows", reader->path);
    for (size_t i = reader->assembly.data->sequences.count; i < reader->drafts.count; i++) {
        if (!commit(reader, i, error)) {
            error_prefix(error, "%s:%zu: ", reader->path, reader->drafts.items[i].first_line);
            return false;
        }
    }
    return true;
}

bool table_read(const ltlfc_spec *spec, const char *path, InputSource *source, LabelPolicy labels,
                Table *table, Error *error) {
    TableReader reader = {.path = path, .source = source, .labels = labels, .table = table};
    reader.assembly = (Assembly){.spec = spec,
                                 .tracks = tracks_of(spec, &reader.arena),
                                 .windowing = source->windowing,
                                 .data = &table->set.data};
    const CsvReader csv = {.is_header = is_header,
                           .on_header = take_header,
                           .on_row = take_row,
                           .context = &reader,
                           .warnings = stderr};
    bool ok = check_symbols(spec, error) && csv_read_encoded(path, source->encoding, &csv, error) &&
              commit_rest(&reader, error) &&
              (labels == LABELS_IGNORED || settle_labels(&reader, error));
    table->recordings = reader.columns.rows != ROWS_NAME_IMAGES;
    for (size_t i = 0; i < reader.drafts.count; i++)
        draft_clear(&reader.assembly, &reader.drafts.items[i]);
    free(reader.drafts.items);
    free(reader.assembly.tracks.items);
    free(reader.assembly.claims.items);
    columns_free(&reader.columns);
    names_free(&reader.images);
    names_free(&reader.spellings);
    arena_free(&reader.arena);
    return ok;
}

void table_free(Table *table) {
    test_set_free(&table->set);
    names_free(&table->names);
}
