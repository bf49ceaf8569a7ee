/* The columns of a CSV file that hold a signal's channels, or a vector's numbers. */
#ifndef DATA_CHANNELS_H
#define DATA_CHANNELS_H

#include "base/csv.h"
#include "base/names.h"
#include "data/array.h"

/* Zero lets the first header decide; later ones must have the same names, in any order. */
typedef struct {
    Names names;
    bool chosen; /* by the user or by a model, so that a file may have other columns too */
} Channels;

typedef VEC(size_t) Positions;
typedef VEC(float) Floats;

/* Finds the channels among the columns that are not yet `used` and whose headings start with
 * `prefix`, and marks them. Clocks, counters and labels are left out, with a note. */
bool channels_find(Channels *channels, const CsvRow *header, const char *prefix, bool *used,
                   Positions *positions, Error *error);

/* Appends a row's numbers. The message names the column, but not the line. */
bool channels_read(const Channels *channels, const Positions *positions, const CsvRow *row,
                   Floats *values, Error *error);

/* Hands the values over to an array of [rows][channels]. */
Array floats_to_array(Floats *values, size_t channels);

/* Lets the reader of a signal take some columns for itself. */
typedef struct {
    void (*on_header)(void *context, const CsvRow *header, bool *used);
    bool (*on_row)(void *context, const CsvRow *row, Error *error);
    void *context;
} SideColumns;

/* Reads a CSV of numbers, with or without a header. `encoding` and `side` are optional. */
bool signal_csv_read(const char *path, const char *encoding, Channels *channels,
                     const SideColumns *side, Array *array, Error *error);

/* As value_of, but where commas do not separate cells, the one in 1,234 is a decimal mark. */
bool parse_real(const char *cell, char separator, double *value);

#endif
