/* What the user says of a log, what a spec needs of it, and what reading it finds out. */
#ifndef CHECK_LOG_REQUEST_H
#define CHECK_LOG_REQUEST_H

#include "check/case.h"
#include "check/columns.h"

#include <stdio.h>

typedef enum { LOG_XES, LOG_CSV, LOG_BY_EXTENSION } LogFormat;

/* What the user said of the log. Every text but the path may be NULL. */
typedef struct {
    const char *path;
    int format; /* a LogFormat */
    const char *case_column, *activity_column, *time_column, *date_column, *lifecycle_column;
    const char *classifier; /* one that the log declares, or keys parted by spaces or commas */
    const char *lifecycle;  /* the transitions to keep, parted by commas */
    const char *time_format;
    const char *encoding; /* for iconv */
    const char *missing;  /* the words for no value, parted by commas, in place of the usual */
    bool sort_by_time;
    uint64_t max_memory_mb; /* for the events held at once: a case of XES, or a whole CSV */
    FILE *warnings;         /* optional */
} LogOptions;

/* How a spec uses one attribute. */
typedef struct {
    bool ordered;         /* a text that is no number, date, true or false is worth a word */
    bool equals_number;   /* so is a code such as 007 */
    unsigned named_marks; /* the words for no value that the spec takes as values */
    bool is_signal;
    bool is_clock; /* the events' times can stand in for it */
    /* Set by reading: what some event has. */
    bool seen, has_number, has_date;
} AttributeUse;

typedef struct {
    Names activities; /* reading adds the log's own after the spec's */
    Names attributes;
    VEC(AttributeUse) uses; /* by attribute */
    Names values;           /* those that the spec compares attributes with */
    bool needs_time;
    const CsvReader *one_run; /* optional: takes over a CSV that has no column for the case */
    bool attributes_suffice;  /* a CSV with a column for each needs none for the activity */

    /* Set by reading. */
    bool is_one_run;
    Names keys_found;             /* a CSV's columns, or the keys of the first events of XES */
    Names taken[COLUMN_TIME + 1]; /* the columns or keys of the case, the activity and the time */
} LogNeeds;

static inline void log_needs_free(LogNeeds *needs) {
    names_free(&needs->activities);
    names_free(&needs->attributes);
    free(needs->uses.items);
    names_free(&needs->values);
    names_free(&needs->keys_found);
    for (size_t role = 0; role < COUNT_OF(needs->taken); role++)
        names_free(&needs->taken[role]);
}

/* The case is valid during the call. */
typedef void CaseHandler(void *context, const Case *c);

#endif
