/* The text of a cell or attribute as a signal's value. */
#ifndef CHECK_SIGNALS_CELLS_H
#define CHECK_SIGNALS_CELLS_H

#include "logic/vocabulary.h"

#include <stdio.h>

/* Where one file has shown a habit of writing numbers: a line, or 0. "1,234" is read as a decimal,
 * and stands only if the rest of the file bears that out. */
typedef struct {
    size_t decimal_comma, doubtful_comma, doubtful_point;
} NumberHabits;

/* Set the first three. */
typedef struct {
    const Vocabulary *vocabulary;
    const char *path;
    const char *time_format; /* or NULL */
    NumberHabits habits;
    size_t missing, first_missing_line; /* reals that had no value */
} CellReader;

/* `text` is NULL where the value is missing, which only a real may be. */
bool cell_to_signal(CellReader *reader, uint32_t signal, const char *text, size_t line,
                    Number *value, Error *error);
/* A moment in microseconds since 1970, in the clock's unit. */
bool moment_to_clock(const CellReader *reader, int64_t moment, size_t line, Number *value,
                     Error *error);
/* After the last cell: warns of missing values, and fails if a number had two readings. */
bool cells_finish(const CellReader *reader, FILE *warnings, Error *error);

#endif
