/* Which columns of a table are the case, the activity, the time and the lifecycle transition. */
#ifndef CHECK_COLUMNS_H
#define CHECK_COLUMNS_H

#include "base/csv.h"

#define KEY_CASE "case:concept:name"
#define KEY_ACTIVITY "concept:name"
#define KEY_TIME "time:timestamp"
#define KEY_LIFECYCLE "lifecycle:transition"
#define KEY_RESOURCE "org:resource"

typedef enum {
    COLUMN_CASE,
    COLUMN_ACTIVITY,
    COLUMN_TIME,
    COLUMN_LIFECYCLE,
    COLUMN_RESOURCE,
} ColumnRole;

/* The column that the user has `chosen` or, if that is NULL, the one with the likeliest name for
 * the role. CSV_NO_COLUMN if there is none. */
size_t column_for(const CsvRow *header, ColumnRole role, const char *chosen);
/* These return false, with a message that lists the columns and names the flag to set. */
bool fail_without_role(const CsvRow *header, ColumnRole role, const char *chosen, Error *error);
bool fail_without_column(const CsvRow *header, const char *name, const char *flag, Error *error);
/* Fails if a later column has the same name. */
bool column_is_unique(const CsvRow *header, size_t column, Error *error);

/* Where a row has its time. */
typedef struct {
    size_t main; /* or CSV_NO_COLUMN */
    /* If `main` is one of a pair such as Date and Time: both. Else CSV_NO_COLUMN. */
    size_t date, clock;
    size_t start; /* a column of start times that `main`, the end, was preferred to */
} TimeColumns;

/* Takes the values of --time-column and --date-column, or NULL. Fails if they name no column. */
bool find_time_columns(const CsvRow *header, const char *time, const char *date,
                       TimeColumns *columns, Error *error);

#endif
