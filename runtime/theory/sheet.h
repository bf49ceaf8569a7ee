/* The atoms laid out in rows and columns, for the terminal and for the heat maps. A domain's unary
 * predicates share a sheet, a column each. Any other predicate has its last argument across, and
 * the rest down. */
#ifndef THEORY_SHEET_H
#define THEORY_SHEET_H

#include "theory/results.h"

typedef struct {
    const char *title;
    size_t row_count, column_count; /* as shown */
    const char **rows, **columns;   /* their headings */
    Atom *atoms;                    /* [row_count][column_count] */
    const char *note;               /* about what is left out; NULL if nothing is */
} Sheet;

typedef struct {
    VEC(Sheet) sheets;
    Arena arena;
} Sheets;

/* Of a sheet that is too wide, only a square corner is shown. */
Sheets sheets_make(const Results *results, size_t most_rows, size_t most_columns);
void sheets_free(Sheets *sheets);

#endif
