/* What the XES and CSV readers share. They set each event's fields, and this filters, classifies,
 * groups and sorts the events into cases. */
#ifndef CHECK_READ_COLLECTOR_H
#define CHECK_READ_COLLECTOR_H

#include "check/read/classifier.h"
#include "check/read/fields.h"

/* What a kept name costs beside its bytes: its entries in a list and a table, and a Value. */
enum { BYTES_PER_NAME = 56 };

typedef struct {
    const LogOptions *options;
    LogNeeds *needs;
    CaseHandler *handle;
    void *context;

    Fields fields;
    uint32_t lifecycle_key;
    VEC(uint32_t) activity_keys;
    Text activity;
    Names transitions;      /* those that --lifecycle keeps */
    bool *transitions_seen; /* [transitions] */

    /* The events held. */
    VEC(Event) events;
    VEC(Datum) data;
    VEC(Value) values;
    Names value_texts;
    size_t held_bytes, activity_bytes;

    size_t cases_read, events_read, events_dropped, empty_cases, backward_cases;
    size_t backward_line; /* where time first ran backwards */
    Text backward_case;
    bool lifecycle_seen, has_starts, has_completions;
} Collector;

void collector_init(Collector *collector);
/* Before the first event ends: one more key whose value names the activity. The values of several
 * are joined by '+'. */
void collector_name_activity(Collector *collector, const char *key);
/* The same for each key of a classifier. */
void collector_classify_by(Collector *collector, const char *keys, KeyExists *exists,
                           void *context);

/* Notes a transition that an event itself states. */
void collector_note_transition(Collector *collector);
bool collector_end_event(Collector *collector, uint32_t case_number, Error *error);
/* Counts bytes towards the limit on memory, until the next flush. */
bool collector_hold(Collector *collector, size_t bytes, Error *error);
/* Hands over the cases numbered 0 .. count - 1, and forgets their events. */
void collector_flush(Collector *collector, const char *const *names, size_t count);
/* After the last flush: warns of what was odd, and refuses a log with nothing to check. */
bool collector_finish(const Collector *collector, Error *error);
void collector_free(Collector *collector);

#endif
