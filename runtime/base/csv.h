/* Tables as spreadsheets save them, read through libcsv in constant memory. The reader takes
 * UTF-8 with or without a byte order mark, any line ending, gzip, and a comma, semicolon or tab.
 * Empty rows do not count, and rows above the header are passed over with a warning. */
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

bool csv_read(const char *path, const CsvReader *reader, Error *error);

/* Whether two column names are the same, ignoring letter case, blanks, '_' and '-'. */
bool csv_same_name(const char *a, const char *b);
/* The column spelt exactly so, else the first with the same name, else CSV_NO_COLUMN. */
size_t csv_column(const CsvRow *header, const char *name);
/* Appends the cells as "a, b, c", for messages that name the columns found. */
void csv_describe(Text *out, const CsvRow *header);

/* Appends users' text as one cell: quoted where needed, and never read as a formula. */
void csv_add_cell(Text *out, const char *cell);

#endif
