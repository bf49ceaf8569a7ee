#include "data/columns.h"

#include "base/names.h"

#include <string.h>
#include <strings.h>

const char *image_heading(const ltlfc_spec *spec, uint32_t stream, Arena *arena) {
    const char *name = spec->streams[stream].name;
    if (spec->stream_count == 1)
        return "image";
    bool taken = csv_same_name(name, "sequence") || csv_same_name(name, "label");
    return taken ? arena_format(arena, "%s_image", name) : name;
}

const char *symbol_heading(const ltlfc_spec *spec, uint32_t stream, Arena *arena) {
    return spec->stream_count == 1 ? "symbol"
                                   : arena_format(arena, "%s_symbol", spec->streams[stream].name);
}

typedef struct {
    const CsvRow *header;
    bool *used;
    Text missing;
    const char *repeated;
} Search;

static size_t take_column(Search *search, const char *heading, bool needed) {
    const CsvRow *header = search->header;
    size_t column = csv_column(header, heading);
    if (column == CSV_NO_COLUMN || search->used[column]) {
        if (needed)
            text_format(&search->missing, "%s%s", search->missing.length ? ", " : "", heading);
        return CSV_NO_COLUMN;
    }
    for (size_t other = column + 1; other < header->count; other++)
        if (strcmp(header->cells[other], header->cells[column]) == 0)
            search->repeated = heading;
    search->used[column] = true;
    return column;
}

/* A lone stream's images may also stand under its variable's name. */
static size_t take_image_column(Search *search, const ltlfc_spec *spec, uint32_t stream,
                                Arena *arena) {
    const char *heading = image_heading(spec, stream, arena), *name = spec->streams[stream].name;
    size_t column = take_column(search, heading, false);
    if (column == CSV_NO_COLUMN && spec->stream_count == 1 && !csv_same_name(name, "symbol"))
        column = take_column(search, name, false);
    return column == CSV_NO_COLUMN ? take_column(search, heading, true) : column;
}

static bool report(const Search *search, Error *error) {
    const CsvRow *header = search->header;
    if (search->repeated)
        return fail(error, STATUS_INPUT, "%s:%zu: two columns are headed %s", header->path,
                    header->line, search->repeated);
    if (search->missing.length > 0) {
        Text found = {0};
        csv_describe(&found, header);
        error_set(error, STATUS_INPUT, "%s:%zu: the header lacks %s; its columns are: %s",
                  header->path, header->line, search->missing.bytes, text_string(&found));
        text_free(&found);
        return false;
    }
    for (size_t i = 0; i < header->count; i++)
        if (!search->used[i])
            fprintf(stderr, "%s:%zu: warning: the column '%s' is not used\n", header->path,
                    header->line, header->cells[i]);
    return true;
}

bool columns_find(const ltlfc_spec *spec, const CsvRow *header, bool needs_label, Arena *arena,
                  Columns *columns, Error *error) {
    Search search = {.header = header, .used = arena_allocate(arena, header->count, sizeof(bool))};
    columns->sequence = take_column(&search, "sequence", true);
    columns->label = take_column(&search, "label", needs_label);
    columns->images = arena_allocate(arena, spec->stream_count, sizeof *columns->images);
    columns->symbols = arena_allocate(arena, spec->stream_count, sizeof *columns->symbols);
    for (uint32_t stream = 0; stream < spec->stream_count; stream++)
        columns->images[stream] = take_image_column(&search, spec, stream, arena);
    for (uint32_t stream = 0; stream < spec->stream_count; stream++)
        columns->symbols[stream] = take_column(&search, symbol_heading(spec, stream, arena), false);
    bool ok = report(&search, error);
    text_free(&search.missing);
    return ok;
}

bool parse_label(const char *cell, bool *accepted, Error *error) {
    static const char *const SPELLINGS[][2] = {
        {"0", "1"},           {"0.0", "1.0"},           {"0.00", "1.00"}, {"0,0", "1,0"},
        {"0,00", "1,00"},     {"false", "true"},        {"f", "t"},       {"no", "yes"},
        {"reject", "accept"}, {"rejected", "accepted"}, {"n", "y"},
    };
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        *accepted = strcasecmp(cell, SPELLINGS[i][1]) == 0;
        if (*accepted || strcasecmp(cell, SPELLINGS[i][0]) == 0)
            return true;
    }
    return fail(error, STATUS_INPUT,
                "'%s' is not a label; write 1 or 0, true or false, yes or no, accepted or rejected",
                cell);
}

/* Letter case matters only where it tells two symbols apart. */
static bool find_symbol(const ltlfc_classifier *classifier, const char *name, uint32_t *symbol,
                        Error *error) {
    size_t alike = 0;
    for (uint32_t k = 0; k < classifier->symbol_count; k++) {
        if (strcasecmp(classifier->symbols[k], name) != 0)
            continue;
        *symbol = k;
        alike++;
        if (strcmp(classifier->symbols[k], name) == 0)
            return true;
    }
    if (alike == 1)
        return true;
    const char *close = suggest_name(name, classifier->symbols, classifier->symbol_count);
    return fail(error, STATUS_INPUT, "the spec has no symbol '%s'; %s %s%s", name,
                close ? "did you mean" : "one that it has is",
                close ? close : classifier->symbols[0], close ? "?" : "");
}

bool parse_reading(const ltlfc_classifier *classifier, const char *cell, Reading *reading,
                   Error *error) {
    cell += cell[0] == '\''; /* spreadsheets, and csv_add_cell, mark text so */
    uint32_t symbol;
    if (find_symbol(classifier, cell, &symbol, error)) {
        *reading = classifier->exclusive ? symbol : (Reading)1 << symbol;
        return true;
    }
    *reading = 0;
    if (classifier->exclusive || strcmp(cell, "-") == 0)
        return !classifier->exclusive;
    char *names = copy_string(cell), *rest = NULL;
    bool ok = true;
    for (char *name = names; ok && (name = strtok_r(name, ",;", &rest)); name = NULL) {
        name += strspn(name, " ");
        for (size_t end = strlen(name); end > 0 && name[end - 1] == ' ';)
            name[--end] = '\0';
        ok = find_symbol(classifier, name, &symbol, error);
        *reading |= ok ? (Reading)1 << symbol : 0;
    }
    free(names);
    return ok;
}

void add_reading_text(Text *out, const ltlfc_classifier *classifier, Reading reading) {
    if (classifier->exclusive || reading == 0) {
        text_add(out, classifier->exclusive ? classifier->symbols[reading] : "-");
        return;
    }
    for (; reading != 0; reading &= reading - 1)
        text_format(out, "%s%s", classifier->symbols[__builtin_ctzll(reading)],
                    reading & (reading - 1) ? "," : "");
}
