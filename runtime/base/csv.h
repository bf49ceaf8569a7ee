/* Tables as spreadsheets save them, read through libcsv in constant memory. The reader takes any
 * line ending, gzip, and a comma, semicolon, tab or bar. Empty rows do not count, and rows above
 * the header are passed over with a warning. base/value.h says what a cell means. */
#ifndef BASE_CSV_H
#define BASE_CSV_H

#include "base/text.h"

#include <stdio.h>

#define CSV_NO_COLUMN ((size_t)-1)

typedef struct {
    const char *path;
    size_t line;              /* where the row starts, from 1 */
    size_t count;             /* of cells; the same as the header's in every row */
    const char *const *cells; /* without surrounding blanks; valid during the call */
    char separator;
} CsvRow;

typedef struct {
    /* Whether a row near the top is the header. If none is, or this is NULL, the header is the
     * first well-filled row of the commonest width, and on_header should say what it lacks. */
    bool (*is_header)(void *context, const CsvRow *row);
    /* These stop the reading by returning false. */
    bool (*on_header)(void *context, const CsvRow *row, Error *error);
    bool (*on_row)(void *context, const CsvRow *row, Error *error);
    void *context;
    FILE *warnings; /* optional */
} CsvReader;

/* The file is UTF-8, unless a byte order mark says otherwise. */
bool csv_read(const char *path, const CsvReader *reader, Error *error);
/* For a command with --encoding, which a message about bytes that are no text then offers.
 * `encoding` is that option's value, or NULL. */
bool csv_read_encoded(const char *path, const char *encoding, const CsvReader *reader,
                      Error *error);

/* Whether the cell is empty, or a word such as NA. */
bool csv_is_missing(const CsvRow *row, size_t column);

/* Whether two column names are the same, ignoring letter case, blanks, '_', '-' and the '#' with
 * which NumPy starts a header. */
bool csv_same_name(const char *a, const char *b);
/* The column spelt exactly so, else the first with the same name, else CSV_NO_COLUMN. */
size_t csv_column(const CsvRow *header, const char *name);
/* Appends the cells as "a, b, c", for messages that name the columns found. */
void csv_describe(Text *out, const CsvRow *header);

/* Appends users' text as one cell: quoted where needed, and never read as a formula. */
void csv_add_cell(Text *out, const char *cell);

#endif
