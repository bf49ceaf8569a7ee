#include "base/csv.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/stream.h"
#include "base/value.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

enum { TOP_ROWS = 32, MAX_ROW_BYTES = 16 << 20 };

/* Gathers libcsv's cells into rows that know their line, and drops the empty ones. */
typedef struct {
    struct csv_parser parser;
    Text bytes;         /* the row's cells, each ending in a NUL */
    VEC(size_t) starts; /* of the cells, in those bytes */
    VEC(const char *) cells;
    CsvRow row;
    size_t line;   /* of the next byte */
    bool after_cr; /* a line feed now ends no further line */
    bool is_text, stopped;
    bool (*on_row)(void *context, const CsvRow *row, bool is_text);
    void *context;
} Rows;

static size_t count_filled(const CsvRow *row) {
    size_t filled = 0;
    for (size_t i = 0; i < row->count; i++)
        filled += row->cells[i][0] != '\0';
    return filled;
}

/* Most cells are short and all visible ASCII, and need only be copied, if there is room. */
static bool add_plain_cell(Text *bytes, const char *cell, size_t length) {
    if (bytes->length + length + 1 >= bytes->capacity)
        return false;
    char *copy = bytes->bytes + bytes->length;
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)(cell[i] - '!') > '~' - '!')
            return false;
        copy[i] = cell[i];
    }
    copy[length] = '\0';
    bytes->length += length + 1;
    return true;
}

static void add_cell(void *data, size_t length, void *context) {
    Rows *rows = context;
    const char *cell = data;
    VEC_PUSH(rows->starts, rows->bytes.length);
    rows->after_cr = false;
    if (add_plain_cell(&rows->bytes, cell, length))
        return;
    for (size_t i = 0; i < length; i++)
        rows->line += cell[i] == '\n';
    for (; length > 0 && isspace((unsigned char)*cell); length--)
        cell++;
    while (length > 0 && isspace((unsigned char)cell[length - 1]))
        length--;
    size_t valid = utf8_prefix(cell, length);
    rows->is_text &= valid == length;
    text_add_bytes(&rows->bytes, cell, valid);
    text_add_char(&rows->bytes, '\0');
}

static void end_row(int terminator, void *context) {
    Rows *rows = context;
    rows->cells.count = 0;
    for (size_t i = 0; i < rows->starts.count; i++)
        VEC_PUSH(rows->cells, rows->bytes.bytes + rows->starts.items[i]);
    rows->row.cells = rows->cells.items;
    rows->row.count = rows->cells.count;
    if (!rows->stopped && (rows->bytes.length > rows->row.count || !rows->is_text))
        rows->stopped = !rows->on_row(rows->context, &rows->row, rows->is_text);
    rows->line += terminator == '\r' || !rows->after_cr;
    rows->after_cr = terminator == '\r';
    rows->row.line = rows->line;
    rows->is_text = true;
    rows->bytes.length = rows->starts.count = 0;
}

static void rows_begin(Rows *rows, const char *path, char separator, unsigned char strictness) {
    rows->row = (CsvRow){.path = path, .line = 1, .separator = separator};
    rows->line = 1;
    rows->is_text = true;
    csv_init(&rows->parser, CSV_REPALL_NL | strictness);
    csv_set_delim(&rows->parser, (unsigned char)separator);
    csv_set_blk_size(&rows->parser, STREAM_BLOCK_BYTES);
}

static void rows_free(Rows *rows) {
    csv_free(&rows->parser);
    text_free(&rows->bytes);
    free(rows->starts.items);
    free(rows->cells.items);
}

/* The first rows, as one separator splits them. */
typedef struct {
    const CsvReader *reader;
    size_t count;
    struct {
        size_t line, width, filled;
    } rows[TOP_ROWS];
    bool recognised; /* the last of them is the header */
} Top;

typedef struct {
    char separator;
    size_t header_line, width;
    size_t evidence;
} Layout;

static bool note_top_row(void *context, const CsvRow *row, bool is_text) {
    Top *top = context;
    top->rows[top->count].line = row->line;
    top->rows[top->count].width = row->count;
    top->rows[top->count++].filled = count_filled(row);
    top->recognised =
        is_text && top->reader->is_header && top->reader->is_header(top->reader->context, row);
    return !top->recognised && top->count < TOP_ROWS;
}

/* Short of a recognised header, takes the first well-filled row of the commonest width. */
static Layout best_layout(const Top *top, char separator) {
    Layout best = {.separator = separator, .header_line = 1};
    for (size_t i = top->recognised ? top->count - 1 : 0; i < top->count; i++) {
        size_t width = top->rows[i].width, alike = 0;
        for (size_t j = i; j < top->count; j++)
            alike += top->rows[j].width == width;
        bool plausible = width > 1 && 2 * top->rows[i].filled > width;
        size_t evidence = top->recognised ? TOP_ROWS + 2 : plausible ? alike + 1 : 1;
        if (evidence > best.evidence)
            best = (Layout){separator, top->rows[i].line, width, evidence};
    }
    return best;
}

static Layout find_layout(const char *path, const CsvReader *reader, const char *head,
                          size_t length) {
    Layout best = {.separator = ','};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        Top top = {.reader = reader};
        Rows rows = {.on_row = note_top_row, .context = &top};
        rows_begin(&rows, path, *separator, 0);
        csv_parse(&rows.parser, head, length, add_cell, end_row, &rows);
        csv_fini(&rows.parser, add_cell, end_row, &rows);
        rows_free(&rows);
        Layout layout = best_layout(&top, *separator);
        if (layout.evidence > best.evidence ||
            (layout.evidence == best.evidence && layout.width > best.width))
            best = layout;
    }
    return best;
}

typedef struct {
    const CsvReader *reader;
    Stream *stream;
    bool offers_encoding;
    size_t header_line;
    VEC(const char *) header;
    Arena arena;
    Error *error;
} Table;

static void pass_over(const Table *table, const CsvRow *row, const char *why) {
    if (table->reader->warnings)
        fprintf(table->reader->warnings, "%s:%zu: warning: passed over a row %s\n", row->path,
                row->line, why);
}

/* A first row of numbers may be data, and so may its like. */
static bool repeats_header(const Table *table, const CsvRow *row) {
    for (size_t i = 0; i < row->count; i++)
        if (row->cells[i][0] != table->header.items[i][0] ||
            strcmp(row->cells[i], table->header.items[i]) != 0)
            return false;
    return row->count > 1 && !strchr("+-.0123456789", row->cells[row->count - 1][0]);
}

static bool fail_as_no_text(const Table *table, const char *path, size_t line) {
    const char *encoding = stream_encoding(table->stream);
    return fail(table->error, STATUS_INPUT, "%s:%zu: not %s text; save the file as UTF-8%s", path,
                line, encoding ? encoding : "UTF-8",
                table->offers_encoding ? ", or name its encoding, as in --encoding windows-1252"
                                       : "");
}

static bool take_row(void *context, const CsvRow *full, bool is_text) {
    Table *table = context;
    const CsvReader *reader = table->reader;
    if (!is_text)
        return fail_as_no_text(table, full->path, full->line);
    if (full->line < table->header_line) {
        pass_over(table, full, "above the header");
        return true;
    }
    CsvRow row = *full;
    while (row.count > table->header.count && row.cells[row.count - 1][0] == '\0')
        row.count--;
    if (table->header.count == 0) {
        for (size_t i = 0; i < row.count; i++)
            VEC_PUSH(table->header, arena_copy(&table->arena, row.cells[i], strlen(row.cells[i])));
        return reader->on_header(reader->context, &row, table->error);
    }
    if (row.count != table->header.count)
        return fail(table->error, STATUS_INPUT,
                    "%s:%zu: this row has %zu cell%s, but the header on line %zu has %zu", row.path,
                    row.line, row.count, plural(row.count), table->header_line,
                    table->header.count);
    if (repeats_header(table, &row)) {
        pass_over(table, &row, "that repeats the header");
        return true;
    }
    return reader->on_row(reader->context, &row, table->error);
}

static bool feed(Rows *rows, const char *bytes, size_t length, Error *error) {
    bool parsed = length > 0
                      ? csv_parse(&rows->parser, bytes, length, add_cell, end_row, rows) == length
                      : csv_fini(&rows->parser, add_cell, end_row, rows) == 0;
    if (rows->stopped)
        return false;
    if (!parsed)
        return fail(error, STATUS_INPUT, "%s:%zu: %s", rows->row.path, rows->line,
                    length > 0 ? "a misplaced quote: quote the whole cell, and double the quotes "
                                 "inside it"
                               : "a quote is never closed");
    if (rows->bytes.length + csv_get_buffer_size(&rows->parser) > MAX_ROW_BYTES)
        return fail(error, STATUS_LIMIT,
                    "%s:%zu: this row is longer than the limit of %d MiB; is a quote left open?",
                    rows->row.path, rows->row.line, MAX_ROW_BYTES >> 20);
    return true;
}

static bool read_blocks(Table *table, const char *path, char *block) {
    Error *error = table->error;
    size_t length;
    if (!stream_read(table->stream, block, &length, error))
        return false;
    if (memchr(block, '\0', length < 16 ? length : 16))
        return fail_as_no_text(table, path, 1);
    Layout layout = find_layout(path, table->reader, block, length);
    table->header_line = layout.header_line;
    Rows rows = {.on_row = take_row, .context = table};
    rows_begin(&rows, path, layout.separator, CSV_STRICT | CSV_STRICT_FINI);
    bool ok = feed(&rows, block, length, error);
    while (ok && length > 0)
        ok = stream_read(table->stream, block, &length, error) && feed(&rows, block, length, error);
    rows_free(&rows);
    return ok && (table->header.count > 0 || fail(error, STATUS_INPUT, "%s is empty", path));
}

static bool read_table(Table table, const char *path, const char *encoding) {
    table.stream = stream_open(path, encoding, table.error);
    char *block = allocate(STREAM_BLOCK_BYTES, 1);
    bool ok = table.stream && read_blocks(&table, path, block);
    free(block);
    stream_close(table.stream);
    free(table.header.items);
    arena_free(&table.arena);
    return ok;
}

bool csv_read(const char *path, const CsvReader *reader, Error *error) {
    return read_table((Table){.reader = reader, .error = error}, path, NULL);
}

bool csv_read_encoded(const char *path, const char *encoding, const CsvReader *reader,
                      Error *error) {
    return read_table((Table){.reader = reader, .offers_encoding = true, .error = error}, path,
                      encoding);
}

bool csv_is_missing(const CsvRow *row, size_t column) {
    const char *cell = row->cells[column];
    return !*cell || missing_mark(cell);
}

bool csv_same_name(const char *a, const char *b) {
    a += a[0] == '#' && a[1];
    b += b[0] == '#' && b[1];
    for (;; a++, b++) {
        a += strspn(a, " _-");
        b += strspn(b, " _-");
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (*a == '\0')
            return true;
    }
}

size_t csv_column(const CsvRow *header, const char *name) {
    for (size_t i = 0; i < header->count; i++)
        if (strcmp(header->cells[i], name) == 0)
            return i;
    for (size_t i = 0; i < header->count; i++)
        if (csv_same_name(header->cells[i], name))
            return i;
    return CSV_NO_COLUMN;
}

void csv_describe(Text *out, const CsvRow *header) {
    for (size_t i = 0; i < header->count; i++)
        text_format(out, "%s%s", i ? ", " : "", header->cells[i]);
}

void csv_add_cell(Text *out, const char *cell) {
    bool like_formula = cell[0] != '\0' && strchr("=+-@\t\r", cell[0]);
    if (!like_formula && !strpbrk(cell, ",;\t\"\r\n")) {
        text_add(out, cell);
        return;
    }
    text_add(out, like_formula ? "\"'" : "\"");
    for (const char *c = cell; *c; c++) {
        if (*c == '"')
            text_add_char(out, '"');
        text_add_char(out, *c);
    }
    text_add_char(out, '"');
}
