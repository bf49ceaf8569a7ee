/* What the XES and CSV readers share. They hand over each event's texts by key, and this filters,
 * classifies, groups and sorts the events into cases. */
#ifndef CHECK_COLLECTOR_H
#define CHECK_COLLECTOR_H

#include "check/log.h"

#define KEY_CASE "case:concept:name"
#define KEY_ACTIVITY "concept:name"
#define KEY_TIME "time:timestamp"
#define KEY_LIFECYCLE "lifecycle:transition"

/* What a kept name costs beside its bytes: its entries in a list and a table, and a Value. */
enum { BYTES_PER_NAME = 48 };

/* One that --lifecycle keeps. */
typedef struct {
    const char *name;
    bool seen;
} Transition;

typedef struct {
    const LogOptions *options;
    LogNeeds *needs;
    CaseHandler *handle;
    void *context;

    Names keys; /* all that are read; the needed attributes come first */
    uint32_t time_key, lifecycle_key;
    VEC(uint32_t) activity_keys;
    VEC(Transition) transitions;
    const char *time_format; /* for strptime, or NULL */
    Arena arena;
    bool points_may_group; /* the file is from a locale where 1.234 may be 1234 */

    /* The event being read. */
    VEC(const char *) texts; /* by key */
    VEC(uint32_t) given;     /* the keys that have a text */
    Text activity;

    /* The events held. */
    VEC(Event) events;
    VEC(Datum) data;
    VEC(Value) values;
    Names value_texts;
    size_t held_bytes, activity_bytes;

    size_t cases_read, events_read, events_dropped, empty_cases, backward_cases;
    Text first_backward; /* where time first ran backwards */
    bool lifecycle_seen, time_seen, warned_of_time;
} Collector;

void collector_init(Collector *collector);
/* The number of a key that is to be read. */
uint32_t collector_add_key(Collector *collector, const char *key);
/* Before the first event: one more key, or NULL for the standard one, whose value names the
 * activity. The values of several are joined by '+'. */
void collector_name_activity(Collector *collector, const char *key);
/* The same for keys parted by commas or, if there is none, by spaces outside single quotes. */
void collector_classify_by(Collector *collector, const char *keys);

/* The text is borrowed until the event ends; an empty one is a missing value. */
void collector_set(Collector *collector, uint32_t key, const char *text);
bool collector_end_event(Collector *collector, uint32_t case_number, size_t line, Error *error);
/* Counts bytes towards the limit on memory, until the next flush. */
bool collector_hold(Collector *collector, size_t bytes, size_t line, Error *error);
/* Hands over the cases numbered 0 .. count - 1, and forgets their events. */
void collector_flush(Collector *collector, const char *const *names, size_t count);
/* After the last flush: warns of what was odd, and refuses a log with nothing to check. */
bool collector_finish(const Collector *collector, Error *error);
void collector_free(Collector *collector);

bool read_xes(Collector *collector, Error *error);
bool read_csv_log(Collector *collector, Error *error);

#endif
