/* Warnings for what was read from a log or a run, but may not be the whole truth. */
#ifndef CHECK_READ_DOUBTS_H
#define CHECK_READ_DOUBTS_H

#include "check/columns.h"
#include "check/log_request.h"

/* Prints "path:line: warning: ...", without the line if that is 0. */
void log_warn(const LogOptions *options, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Which warnings have been given. Zero is none. */
typedef struct {
    bool zone, part;
} TimeDoubts;

/* For a time that was read from this text alone. `unjoined` names the column that should have given
 * its time of day, or is NULL. */
void doubt_time(TimeDoubts *given, const LogOptions *options, size_t line, const char *text,
                const char *unjoined);
/* A date alone is midnight, which is wrong if a column of an unknown name has the time of day. */
void doubt_lone_date(const LogOptions *options, TimeColumns time, const char *const *headings,
                     const CsvRow *row);
/* For a number of a table with semicolons. Says whether it warned. */
bool doubt_point(const LogOptions *options, size_t line, const char *text);

/* Why a time of day and its date could not be joined. Takes the date and the name of its column. */
#define ADVICE_ON_DATE                                                                        \
    "goes with the date '%.80s' in %s, which is not like 2024-01-31; give the form of both, " \
    "as in --time-format '%%d/%%m/%%Y %%H:%%M'"

#endif
