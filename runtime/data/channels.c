#include "data/channels.h"

#include "base/options.h"
#include "base/value.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

bool parse_real(const char *cell, char separator, double *value) {
    char copy[64], *end;
    const char *comma = separator == ',' ? NULL : strchr(cell, ',');
    if (comma && snprintf(copy, sizeof copy, "%s", cell) < (int)sizeof copy) {
        copy[comma - cell] = '.';
        cell = copy;
    }
    *value = strtod(cell, &end);
    if (end != cell && *end == '\0')
        return true;
    Value other = value_of(cell);
    *value = other.number;
    return !other.is_date && !isnan(other.number);
}

/* A network that saw these would learn when a symbol comes, or copy the answer. */
static bool is_bookkeeping(const char *heading) {
    static const char *const NAMES[] = {"",       "Unnamed: 0", "t",        "ts",      "index",
                                        "step",   "sample",     "frame",    "seconds", "ms",
                                        "millis", "date",       "datetime", "label",   "symbol"};
    heading += strspn(heading, "# ");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (csv_same_name(heading, NAMES[i]))
            return true;
    return strncasecmp(heading, "timestamp", strlen("timestamp")) == 0 ||
           (strncasecmp(heading, "time", 4) == 0 && strchr(" _-.([/", heading[4]));
}

static bool is_candidate(const CsvRow *header, size_t column, const char *prefix,
                         const bool *used) {
    return !used[column] && strncasecmp(header->cells[column], prefix, strlen(prefix)) == 0;
}

static bool name_channels(Channels *channels, const CsvRow *header, const char *prefix, bool *used,
                          Error *error) {
    for (size_t i = 0; i < header->count; i++) {
        if (!is_candidate(header, i, prefix, used))
            continue;
        const char *name = header->cells[i] + strlen(prefix);
        size_t before = channels->names.list.count;
        used[i] = is_bookkeeping(header->cells[i]);
        if (used[i])
            fprintf(stderr, "%s:%zu: note: the column '%s' is no input; --columns can name it\n",
                    header->path, header->line, header->cells[i]);
        else if (names_intern(&channels->names, name) < before)
            return fail(error, STATUS_INPUT, "%s:%zu: two columns are headed %s", header->path,
                        header->line, header->cells[i]);
    }
    return channels->names.list.count > 0 ||
           fail(error, STATUS_INPUT, "%s:%zu: no column is left to be an input", header->path,
                header->line);
}

static bool refuse_header(const CsvRow *header, const char *fault, const char *heading,
                          Error *error) {
    Text found = {0};
    csv_describe(&found, header);
    error_set(error, STATUS_INPUT, "%s:%zu: the header %s %s; its columns are: %s", header->path,
              header->line, fault, heading, text_string(&found));
    text_free(&found);
    return false;
}

bool channels_find(Channels *channels, const CsvRow *header, const char *prefix, bool *used,
                   Positions *positions, Error *error) {
    bool ok =
        channels->names.list.count > 0 || name_channels(channels, header, prefix, used, error);
    Text heading = {0};
    for (size_t i = 0, next = 0; ok && i < channels->names.list.count; i++) {
        text_clear(&heading);
        text_format(&heading, "%s%s", prefix, channels->names.list.items[i]);
        bool in_order = next < header->count && strcmp(header->cells[next], heading.bytes) == 0;
        size_t column = in_order ? next : csv_column(header, heading.bytes);
        ok = column != CSV_NO_COLUMN ||
             refuse_header(header, "lacks the input", heading.bytes, error);
        if (ok) {
            used[column] = true;
            VEC_PUSH(*positions, column);
            next = column + 1;
        }
    }
    text_free(&heading);
    for (size_t i = 0; ok && i < header->count && !channels->chosen; i++)
        if (is_candidate(header, i, prefix, used) && !is_bookkeeping(header->cells[i]))
            ok = refuse_header(header, "differs from earlier ones by", header->cells[i], error);
    return ok;
}

bool channels_read(const Channels *channels, const Positions *positions, const CsvRow *row,
                   Floats *values, Error *error) {
    for (size_t i = 0; i < positions->count; i++) {
        const char *cell = row->cells[positions->items[i]];
        double value;
        bool number = parse_real(cell, row->separator, &value);
        if (number && fabs(value) <= FLT_MAX) {
            VEC_PUSH(*values, (float)value);
            continue;
        }
        if (!*cell)
            error_set(error, STATUS_INPUT, "the cell is empty; an input may have no gaps");
        else if (number)
            error_set(error, STATUS_INPUT, "'%s' is %s", cell, isnan(value) ? "NaN" : "too large");
        else
            error_set(error, STATUS_INPUT, "'%s' is not a number; --columns chooses the inputs",
                      cell);
        if (channels)
            error_prefix(error, "column %s: ", channels->names.list.items[i]);
        else
            error_prefix(error, "column %zu: ", i + 1);
        return false;
    }
    return true;
}

Array floats_to_array(Floats *values, size_t channels) {
    float *fitted = reallocate(values->items, values->count, sizeof *fitted);
    Array array = {2, {values->count / channels, channels}, true, fitted, {.base = fitted}};
    *values = (Floats){0};
    return array;
}

typedef struct {
    Channels *channels; /* NULL once the file is known to have no header */
    const SideColumns *side;
    Positions positions;
    Floats values;
} SignalFile;

static bool take_row(void *context, const CsvRow *row, Error *error) {
    SignalFile *file = context;
    bool ok = channels_read(file->channels, &file->positions, row, &file->values, error) &&
              (!file->side || file->side->on_row(file->side->context, row, error));
    if (!ok)
        error_prefix(error, "%s:%zu: ", row->path, row->line);
    return ok;
}

/* pandas heads unnamed columns 0, 1, 2..., after an empty cell if it writes its index. */
static bool is_numbering(const CsvRow *row) {
    size_t first = row->cells[0][0] == '\0';
    uint64_t number;
    for (size_t i = first; i < row->count; i++)
        if (!parse_count(row->cells[i], &number) || number != i - first)
            return false;
    return row->count > 1;
}

static bool take_first_row(void *context, const CsvRow *row, Error *error) {
    SignalFile *file = context;
    bool numbers = false;
    for (size_t i = 0; i < row->count; i++)
        numbers |= parse_real(row->cells[i], row->separator, &(double){0});
    if (numbers && !is_numbering(row)) {
        file->channels = NULL;
        file->side = NULL;
        for (size_t i = 0; i < row->count; i++)
            VEC_PUSH(file->positions, i);
        return take_row(context, row, error);
    }
    if (numbers && file->channels->names.list.count == 0)
        fprintf(stderr, "%s:%zu: note: the row 0, 1... is read as the header\n", row->path,
                row->line);
    bool *used = allocate(row->count, sizeof *used);
    if (file->side)
        file->side->on_header(file->side->context, row, used);
    bool ok = channels_find(file->channels, row, "", used, &file->positions, error);
    free(used);
    return ok;
}

bool signal_csv_read(const char *path, const char *encoding, Channels *channels,
                     const SideColumns *side, Array *array, Error *error) {
    SignalFile file = {.channels = channels, .side = side};
    const CsvReader reader = {
        .on_header = take_first_row, .on_row = take_row, .context = &file, .warnings = stderr};
    bool ok =
        csv_read_encoded(path, encoding, &reader, error) &&
        (file.values.count > 0 || fail(error, STATUS_INPUT, "%s has no rows of numbers", path));
    if (ok)
        *array = floats_to_array(&file.values, file.positions.count);
    free(file.values.items);
    free(file.positions.items);
    return ok;
}
