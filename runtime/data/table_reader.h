/* What the parts of table_read share. */
#ifndef DATA_TABLE_READER_H
#define DATA_TABLE_READER_H

#include "data/columns.h"
#include "data/draft.h"
#include "data/table_contents.h"

typedef struct {
    const char *path;
    InputSource *source;
    LabelPolicy labels;
    Table *table;
    Assembly assembly;
    Columns columns;
    VEC(Draft) drafts; /* by sequence */
    Names images;      /* as the table spells them, where it names each */
    Names spellings;   /* of their symbols */
    Arena arena;
} TableReader;

/* These add a row to its sequence. Their messages name neither the table nor its line. */
bool take_image_row(TableReader *reader, Draft *draft, const CsvRow *row, Error *error);
bool take_number_row(TableReader *reader, Draft *draft, const CsvRow *row, Error *error);
bool take_recording_row(TableReader *reader, Draft *draft, const CsvRow *row, Error *error);

/* Whether a cell under a variable's name stands for many steps. */
bool names_recording(const CsvRow *row, size_t column);

/* Turns a sequence's rows of numbers, once all are there, into frames. */
bool cut_numbers(TableReader *reader, Draft *draft, Error *error);

/* Once all sequences are committed: makes the table's truth from the claims, and refuses labels
 * that are missing, contradict one another or cannot be. */
bool settle_labels(TableReader *reader, Error *error);

#endif
