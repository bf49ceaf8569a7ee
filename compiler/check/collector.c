#include "check/collector.h"

#include "base/timestamp.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_HELD = 1 << 30 };

static PRINTF_LIKE(2, 3) void warn(const Collector *collector, const char *format, ...) {
    FILE *warnings = collector->options->warnings;
    if (!warnings)
        return;
    va_list rest;
    va_start(rest, format);
    vfprintf(warnings, format, rest);
    va_end(rest);
    fputc('\n', warnings);
}

uint32_t collector_add_key(Collector *collector, const char *key) {
    uint32_t number = names_intern(&collector->keys, key);
    if (number == collector->texts.count)
        VEC_PUSH(collector->texts, NULL);
    return number;
}

static void list_transitions(Collector *collector, const char *list) {
    while (list && *(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ",");
        while (list[length - 1] == ' ')
            length--;
        VEC_PUSH(collector->transitions,
                 (Transition){.name = arena_copy(&collector->arena, list, length)});
        list += length;
    }
}

/* Python's formats name the fraction of a second. It and what may follow are read anyway. */
static const char *without_fraction(const char *format, Arena *arena) {
    const char *fraction = format ? strstr(format, ".%f") : NULL;
    return fraction ? arena_copy(arena, format, (size_t)(fraction - format)) : format;
}

void collector_init(Collector *collector) {
    list_transitions(collector, collector->options->lifecycle);
    collector->time_format = without_fraction(collector->options->time_format, &collector->arena);
    const Names *attributes = &collector->needs->attributes;
    for (size_t i = 0; i < attributes->list.count; i++)
        collector_add_key(collector, attributes->list.items[i]);
    const char *time = collector->options->time_column;
    const char *lifecycle = collector->options->lifecycle_column;
    collector->time_key = collector_add_key(collector, time ? time : KEY_TIME);
    collector->lifecycle_key = collector_add_key(collector, lifecycle ? lifecycle : KEY_LIFECYCLE);
}

void collector_name_activity(Collector *collector, const char *key) {
    VEC_PUSH(collector->activity_keys, collector_add_key(collector, key ? key : KEY_ACTIVITY));
}

void collector_classify_by(Collector *collector, const char *keys) {
    const char *separator = strchr(keys, ',') ? "," : " ";
    Text key = {0};
    while (*(keys += strspn(keys, ", "))) {
        bool quoted = *keys == '\'';
        keys += quoted;
        size_t length = strcspn(keys, quoted ? "'" : separator), kept = length;
        while (kept > 0 && keys[kept - 1] == ' ')
            kept--;
        text_clear(&key);
        text_add_bytes(&key, keys, kept);
        collector_name_activity(collector, text_string(&key));
        keys += length + (keys[length] != '\0');
    }
    text_free(&key);
}

void collector_set(Collector *collector, uint32_t key, const char *text) {
    if (!*text)
        return;
    if (!collector->texts.items[key])
        VEC_PUSH(collector->given, key);
    collector->texts.items[key] = text;
}

bool collector_hold(Collector *collector, size_t bytes, size_t line, Error *error) {
    const LogOptions *options = collector->options;
    collector->held_bytes += bytes;
    if (collector->events.count >= MAX_HELD || collector->data.count >= MAX_HELD)
        return fail(error, STATUS_LIMIT, "%s:%zu: more than %d events or values to hold at once",
                    options->path, line, MAX_HELD);
    if ((collector->held_bytes + collector->activity_bytes) >> 20 >= options->max_memory_mb)
        return fail(error, STATUS_LIMIT,
                    "%s:%zu: the events up to here take more than %" PRIu64
                    " MB; raise --max-memory",
                    options->path, line, options->max_memory_mb);
    return true;
}

static bool is_kept(Collector *collector) {
    const char *transition = collector->texts.items[collector->lifecycle_key];
    collector->lifecycle_seen |= transition != NULL;
    if (!collector->options->lifecycle)
        return true;
    if (!transition)
        transition = "complete"; /* the standard's reading of an event that has none */
    bool kept = false;
    for (size_t i = 0; i < collector->transitions.count; i++)
        if (strcasecmp(collector->transitions.items[i].name, transition) == 0)
            kept = collector->transitions.items[i].seen = true;
    return kept;
}

static bool read_activity(Collector *collector, Event *event, Error *error) {
    const char *name = "";
    text_clear(&collector->activity);
    for (size_t i = 0; i < collector->activity_keys.count; i++) {
        uint32_t key = collector->activity_keys.items[i];
        name = collector->texts.items[key];
        if (!name)
            return fail(error, STATUS_INPUT, "%s:%zu: this event has no activity (%s)",
                        collector->options->path, event->line, collector->keys.list.items[key]);
        if (collector->activity_keys.count > 1) {
            text_add(&collector->activity, i ? "+" : "");
            text_add(&collector->activity, name);
            name = collector->activity.bytes;
        }
    }
    Names *activities = &collector->needs->activities;
    size_t known = activities->list.count;
    event->activity = names_intern(activities, name);
    if (event->activity == known)
        collector->activity_bytes += strlen(name) + BYTES_PER_NAME;
    return true;
}

/* A time that nothing depends on may be missing, or in any form. */
static bool read_time(Collector *collector, Event *event, Error *error) {
    const LogOptions *options = collector->options;
    const char *text = collector->texts.items[collector->time_key];
    collector->time_seen |= text != NULL;
    if (text && parse_timestamp(text, collector->time_format, &event->time))
        return true;
    const char *user = options->sort_by_time          ? "--sort-by-time"
                       : collector->needs->needs_time ? "a time window"
                                                      : NULL;
    const char *advice = options->time_format ? "does not fit --time-format"
                                              : "is not a time like 2024-01-31 13:45:00; give its "
                                                "form, as in --time-format '%d/%m/%Y %H:%M'";
    if (user && !text)
        return fail(error, STATUS_INPUT, "%s:%zu: this event has no time, which %s needs",
                    options->path, event->line, user);
    if (text && (user || options->time_format))
        return fail(error, STATUS_INPUT, "%s:%zu: '%.80s' %s", options->path, event->line, text,
                    advice);
    if (text && !collector->warned_of_time)
        warn(collector, "%s:%zu: warning: the order of events goes unchecked, since '%.80s' %s",
             options->path, event->line, text, advice);
    collector->warned_of_time |= text != NULL;
    return true;
}

/* A word such as "unknown" is no number, but "1,234" or "$5" is one that we would misread. */
static bool check_number(Collector *collector, uint32_t attribute, const char *text, size_t line,
                         Error *error) {
    bool has_digit = false, has_letter = false;
    for (const char *c = text; *c; c++) {
        has_digit |= isdigit((unsigned char)*c) != 0;
        has_letter |= isalpha((unsigned char)*c) != 0;
    }
    const char *path = collector->options->path, *name = collector->keys.list.items[attribute];
    if (has_digit && !has_letter)
        return fail(error, STATUS_INPUT,
                    "%s:%zu: %s is '%.80s'; write numbers as 1234.5, with no units or grouping",
                    path, line, name, text);
    AttributeUse *use = &collector->needs->uses.items[attribute];
    if (!use->odd)
        warn(collector,
             "%s:%zu: warning: %s is '%.80s', which is not a number, true or false; such values "
             "never count as one",
             path, line, name, text);
    use->odd = true;
    return true;
}

static void check_point(Collector *collector, const char *text, size_t line) {
    if (!may_group_thousands(text, '.'))
        return;
    warn(collector,
         "%s:%zu: warning: the point in '%s' is read as a decimal point; if it groups thousands, "
         "save the numbers without it",
         collector->options->path, line, text);
    collector->points_may_group = false;
}

static bool read_attributes(Collector *collector, Event *event, Error *error) {
    event->first_datum = (uint32_t)collector->data.count;
    for (size_t i = 0; i < collector->given.count; i++) {
        uint32_t key = collector->given.items[i];
        if (key >= collector->needs->uses.count)
            continue;
        const char *text = collector->texts.items[key];
        uint32_t value = names_intern(&collector->value_texts, text);
        if (value == collector->values.count) {
            VEC_PUSH(collector->values, value_of(collector->value_texts.list.items[value]));
            collector->held_bytes += strlen(text) + BYTES_PER_NAME;
        }
        AttributeUse *use = &collector->needs->uses.items[key];
        use->seen = true;
        if (use->numeric && isnan(collector->values.items[value].number) &&
            !check_number(collector, key, text, event->line, error))
            return false;
        if (use->numeric && collector->points_may_group)
            check_point(collector, text, event->line);
        VEC_PUSH(collector->data, (Datum){key, value});
        event->datum_count++;
    }
    return true;
}

bool collector_end_event(Collector *collector, uint32_t case_number, size_t line, Error *error) {
    Event event = {.time = NO_TIME, .line = line, .case_number = case_number};
    collector->events_read++;
    if (!is_kept(collector)) {
        collector->events_dropped++;
    } else if (read_activity(collector, &event, error) && read_time(collector, &event, error) &&
               read_attributes(collector, &event, error) &&
               collector_hold(collector, sizeof event + event.datum_count * sizeof(Datum), line,
                              error)) {
        VEC_PUSH(collector->events, event);
    } else {
        return false;
    }
    while (collector->given.count > 0)
        collector->texts.items[collector->given.items[--collector->given.count]] = NULL;
    return true;
}

/* The first event that is earlier than one before it, or NULL. */
static const Event *find_backward(const Case *c) {
    int64_t latest = NO_TIME;
    for (const Event *event = c->events; event < c->events + c->length; event++) {
        if (event->time != NO_TIME && event->time < latest)
            return event;
        latest = event->time > latest ? event->time : latest;
    }
    return NULL;
}

/* Ties keep the file's order, which `case_number` holds by now. */
static int compare_times(const void *left, const void *right) {
    const Event *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->case_number < b->case_number ? -1 : 1;
}

static void hand_over(Collector *collector, const char *name, Event *events, uint32_t length) {
    Case c = {name, length, events, collector->data.items, collector->values.items, true};
    const Event *backward = find_backward(&c);
    if (backward && collector->options->sort_by_time) {
        for (uint32_t i = 0; i < length; i++)
            events[i].case_number = i;
        qsort(events, length, sizeof *events, compare_times);
    } else if (backward) {
        c.in_order = false;
        if (collector->backward_cases++ == 0)
            text_format(&collector->first_backward,
                        "%s:%zu: warning: time runs backwards in case '%.80s'",
                        collector->options->path, backward->line, name);
    }
    collector->cases_read++;
    collector->empty_cases += length == 0;
    collector->handle(collector->context, &c);
}

void collector_flush(Collector *collector, const char *const *names, size_t count) {
    /* Chains each case's events in file order, by an index plus one. */
    uint32_t *first = allocate(count, sizeof *first);
    uint32_t *next = allocate(collector->events.count, sizeof *next);
    for (uint32_t i = (uint32_t)collector->events.count; i-- > 0;) {
        next[i] = first[collector->events.items[i].case_number];
        first[collector->events.items[i].case_number] = i + 1;
    }
    VEC(Event) events = {0};
    VEC_PUSH(events, (Event){0}); /* so that an empty case has an address too */
    for (size_t number = 0; number < count; number++) {
        events.count = 0;
        for (uint32_t link = first[number]; link; link = next[link - 1])
            VEC_PUSH(events, collector->events.items[link - 1]);
        hand_over(collector, names[number], events.items, (uint32_t)events.count);
    }
    free(events.items);
    free(first);
    free(next);
    collector->events.count = collector->data.count = collector->values.count = 0;
    collector->held_bytes = 0;
    names_free(&collector->value_texts);
}

/* A misspelt option would otherwise change the result, or do nothing, without a word. */
static void warn_of_unmet_options(const Collector *collector) {
    const LogOptions *options = collector->options;
    if (options->time_column && !collector->time_seen)
        warn(collector, "%s: warning: no event has '%s', which --time-column names", options->path,
             options->time_column);
    if (options->lifecycle_column && !collector->lifecycle_seen)
        warn(collector, "%s: warning: no event has '%s', which --lifecycle-column names",
             options->path, options->lifecycle_column);
    if (options->lifecycle && !collector->lifecycle_seen)
        warn(collector, "%s: warning: no event has a lifecycle transition, so all are complete",
             options->path);
    for (size_t i = 0; collector->lifecycle_seen && i < collector->transitions.count; i++)
        if (!collector->transitions.items[i].seen)
            warn(collector, "%s: warning: no event has the lifecycle transition '%s'",
                 options->path, collector->transitions.items[i].name);
}

bool collector_finish(const Collector *collector, Error *error) {
    const LogOptions *options = collector->options;
    if (collector->events_read == 0)
        return fail(error, STATUS_INPUT, "%s has no events", options->path);
    if (collector->events_dropped == collector->events_read)
        return fail(error, STATUS_INPUT, "%s: no event has the lifecycle transition '%s'",
                    options->path, options->lifecycle);
    warn_of_unmet_options(collector);
    if (collector->backward_cases > 0)
        warn(collector,
             "%s (%zu case%s in all); events are taken in file order unless you give "
             "--sort-by-time",
             collector->first_backward.bytes, collector->backward_cases,
             plural(collector->backward_cases));
    if (collector->empty_cases > 0)
        warn(collector, "%s: warning: %zu case%s with no events%s, checked as empty", options->path,
             collector->empty_cases, plural(collector->empty_cases),
             options->lifecycle ? " after --lifecycle" : "");
    return true;
}

void collector_free(Collector *collector) {
    names_free(&collector->keys);
    free(collector->activity_keys.items);
    free(collector->transitions.items);
    arena_free(&collector->arena);
    free(collector->texts.items);
    free(collector->given.items);
    text_free(&collector->activity);
    free(collector->events.items);
    free(collector->data.items);
    free(collector->values.items);
    names_free(&collector->value_texts);
    text_free(&collector->first_backward);
}
