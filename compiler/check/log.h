/* Event logs, in XES or CSV, gzipped or not, read one case at a time. */
#ifndef CHECK_LOG_H
#define CHECK_LOG_H

#include "logic/condition.h"

#include <stdio.h>

#define NO_TIME INT64_MIN

/* One attribute of one event. */
typedef struct {
    uint32_t attribute;
    uint32_t value; /* an index into the case's values; equal texts share one */
} Datum;

typedef struct {
    int64_t time; /* in microseconds, or NO_TIME */
    size_t line;
    uint32_t activity;
    uint32_t case_number;              /* among the cases held at once */
    uint32_t first_datum, datum_count; /* in the case's data */
} Event;

typedef struct {
    const char *name;
    uint32_t length;
    const Event *events;
    const Datum *data;
    const Value *values;
    bool in_order; /* time never runs backwards */
} Case;

/* NULL if the event lacks the attribute. */
static inline const Value *case_value(const Case *c, const Event *event, uint32_t attribute) {
    for (uint32_t i = event->first_datum; i < event->first_datum + event->datum_count; i++)
        if (c->data[i].attribute == attribute)
            return &c->values[c->data[i].value];
    return NULL;
}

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

typedef struct {
    bool numeric;   /* a text that is no number, true or false is worth a word */
    bool seen, odd; /* set by reading: some event has it; some has such a text */
} AttributeUse;

/* What a spec needs of a log. */
typedef struct {
    Names activities; /* reading adds the log's own after the spec's */
    Names attributes;
    VEC(AttributeUse) uses; /* by attribute */
    bool needs_time;
    bool attributes_suffice; /* a CSV with a column for each needs none for the activity */
} LogNeeds;

/* The case is valid during the call. */
typedef void CaseHandler(void *context, const Case *c);

/* Cases come in the order of their first events. Some may have come before a failure. */
bool log_read(const LogOptions *options, LogNeeds *needs, CaseHandler *handle, void *context,
              Error *error);

#endif
