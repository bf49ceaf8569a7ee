/* Reading one file into a domain's rows, and its columns into functions. */
#ifndef THEORY_ROWS_H
#define THEORY_ROWS_H

#include "base/logic_table.h"
#include "theory/data.h"

/* A cell that names a constant, which can be looked up once every domain has its rows. */
typedef struct {
    uint32_t function, row;
    const char *text, *path;
    size_t line;
    bool missing; /* a word like NA, unless a constant has that name */
} Cell;

typedef struct {
    Data *data;
    FilePart part;
    const char *encoding;
    bool predicting; /* labels are not wanted, so their columns may be absent */
    VEC(Cell) cells;
} RowReader;

LogicTable reading_table(const RowReader *reader, const ltlfc_reading *reading, const char *path,
                         void *context);
/* The part whose names the reader's files use for a domain's rows. */
FilePart reader_part_of(const RowReader *reader, const Domain *domain);

bool rows_add_compiled(Data *data, Domain *domain, Error *error);
bool rows_read(RowReader *reader, const ltlfc_reading *reading, const char *path, Error *error);
/* Looks up the cells so far, and reads the image files that they name. Forgets them either way. */
bool rows_resolve_cells(RowReader *reader, Error *error);

#endif
