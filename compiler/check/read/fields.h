/* The texts of the event that is being read, by key, and what they mean: its time, and the values
 * of its attributes. Whatever a verdict could rest on that is not plain gets one warning. */
#ifndef CHECK_READ_FIELDS_H
#define CHECK_READ_FIELDS_H

#include "check/read/accents.h"
#include "check/read/doubts.h"

typedef struct {
    const char *text; /* NULL if the event has none */
    bool is_name;     /* of the case or the activity, and so never missing */
    unsigned warned;  /* a bit for each kind of doubt */
} Field;

typedef struct {
    const LogOptions *options;
    LogNeeds *needs;
    size_t line;

    Names keys; /* all that are read; the needed attributes come first */
    VEC(Field) by_key;
    VEC(uint32_t) given;   /* the keys that have a text */
    Names missing;         /* the words of --missing */
    bool points_may_group; /* the file is from a locale where 1.234 may be 1234 */

    uint32_t time_key;
    uint32_t date_key, clock_key; /* if the time is in two parts; else NAME_ABSENT */
    bool time_seen, time_joined;
    Text joined;
    TimeDoubts time_doubts;
    uint32_t spec_clock; /* the attribute of the spec's clock, or NAME_ABSENT */
    bool time_is_clock;  /* an event's time has stood in for that */

    Accents accents;
    size_t accent_warnings;
    Arena arena;
} Fields;

void fields_init(Fields *fields, const LogOptions *options, LogNeeds *needs);
/* The number of a key that is to be read. */
uint32_t fields_add_key(Fields *fields, const char *key);
/* Says that the time's key holds only the date, or only the time of day, and this one the rest. */
void fields_pair_time(Fields *fields, const char *partner, bool partner_is_date);

static inline const char *fields_text(const Fields *fields, uint32_t key) {
    return fields->by_key.items[key].text;
}

/* The text is borrowed until the event ends. An empty one is missing, and so is a word such as NA.
 */
void fields_set(Fields *fields, uint32_t key, const char *text);
/* Whether the key's value decides anything. */
bool fields_matter(const Fields *fields, uint32_t key);
void fields_clear(Fields *fields);

/* Leaves `time` alone if nothing depends on it, and it is missing or unreadable. */
bool fields_read_time(Fields *fields, int64_t *time, Error *error);
/* Notes what kind of value an attribute has, and refuses one that would be misread. */
bool fields_check_value(Fields *fields, uint32_t attribute, Value value, Error *error);
/* For each distinct name or value. */
void fields_check_accents(Fields *fields, const char *text);

/* Takes a list such as "start, complete" apart. */
void add_listed(Names *names, const char *list);

void fields_free(Fields *fields);

#endif
