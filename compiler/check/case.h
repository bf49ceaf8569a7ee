/* One case of an event log, as the readers hand it over. */
#ifndef CHECK_CASE_H
#define CHECK_CASE_H

#include "logic/condition.h"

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

/* The first event, counted from 0, that is later than `time`; the length if there is none. For a
 * case that is in order. */
static inline uint32_t first_event_after(const Case *c, int64_t time) {
    uint32_t low = 0, high = c->length;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (c->events[middle].time > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

#endif
