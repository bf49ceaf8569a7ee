/* The columns of a sequence table, and the words in its cells. */
#ifndef DATA_COLUMNS_H
#define DATA_COLUMNS_H

#include "base/csv.h"
#include "data/dataset.h"

/* Positions in a row; CSV_NO_COLUMN where an optional one is absent. */
typedef struct {
    size_t sequence, label;
    size_t *images, *symbols; /* by stream */
} Columns;

/* The headings that we write for a stream; they live in the arena. */
const char *image_heading(const ltlfc_spec *spec, uint32_t stream, Arena *arena);
const char *symbol_heading(const ltlfc_spec *spec, uint32_t stream, Arena *arena);

/* Warns of columns that nothing reads. The positions live in the arena. */
bool columns_find(const ltlfc_spec *spec, const CsvRow *header, bool needs_label, Arena *arena,
                  Columns *columns, Error *error);

/* 1/0, true/false, yes/no, accepted/rejected and their like, in any letter case. */
bool parse_label(const char *cell, bool *accepted, Error *error);

/* A symbol's name; for Booleans, those that hold joined by commas, or "-" for none. */
bool parse_reading(const ltlfc_classifier *classifier, const char *cell, Reading *reading,
                   Error *error);
void add_reading_text(Text *out, const ltlfc_classifier *classifier, Reading reading);

#endif
