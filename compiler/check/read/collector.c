#include "check/read/collector.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MAX_HELD = 1 << 30 };

void collector_init(Collector *collector) {
    const LogOptions *options = collector->options;
    fields_init(&collector->fields, options, collector->needs);
    collector->lifecycle_key = fields_add_key(
        &collector->fields, options->lifecycle_column ? options->lifecycle_column : KEY_LIFECYCLE);
    add_listed(&collector->transitions, options->lifecycle);
    collector->transitions_seen = allocate(collector->transitions.list.count, sizeof(bool));
}

void collector_name_activity(Collector *collector, const char *key) {
    uint32_t number = fields_add_key(&collector->fields, key);
    collector->fields.by_key.items[number].is_name = true;
    VEC_PUSH(collector->activity_keys, number);
}

void collector_classify_by(Collector *collector, const char *keys, KeyExists *exists,
                           void *context) {
    Text key = {0};
    for (const char *rest = keys; classifier_next_key(keys, &rest, exists, context, &key);)
        collector_name_activity(collector, text_string(&key));
    text_free(&key);
}

bool collector_hold(Collector *collector, size_t bytes, Error *error) {
    const LogOptions *options = collector->options;
    size_t line = collector->fields.line;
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

void collector_note_transition(Collector *collector) {
    const char *transition = fields_text(&collector->fields, collector->lifecycle_key);
    if (transition && !(collector->has_starts && collector->has_completions)) {
        collector->has_starts |= strcasecmp(transition, "start") == 0;
        collector->has_completions |= strcasecmp(transition, "complete") == 0;
    }
}

static bool is_kept(Collector *collector) {
    const char *transition = fields_text(&collector->fields, collector->lifecycle_key);
    collector->lifecycle_seen |= transition != NULL;
    if (!collector->options->lifecycle)
        return true;
    if (!transition)
        transition = "complete"; /* the standard's reading of an event that has none */
    bool kept = false;
    for (size_t i = 0; i < collector->transitions.list.count; i++)
        if (strcasecmp(collector->transitions.list.items[i], transition) == 0)
            kept = collector->transitions_seen[i] = true;
    return kept;
}

static bool read_activity(Collector *collector, Event *event, Error *error) {
    const Names *columns = &collector->needs->taken[COLUMN_ACTIVITY]; /* known early in CSV */
    const char *name = "";
    text_clear(&collector->activity);
    for (size_t i = 0; i < collector->activity_keys.count; i++) {
        uint32_t key = collector->activity_keys.items[i];
        name = fields_text(&collector->fields, key);
        if (!name)
            return fail(error, STATUS_INPUT, "%s:%zu: this event has no activity (%s)",
                        collector->options->path, event->line,
                        i < columns->list.count ? columns->list.items[i]
                                                : collector->fields.keys.list.items[key]);
        if (collector->activity_keys.count > 1) {
            text_add(&collector->activity, i ? "+" : "");
            text_add(&collector->activity, name);
            name = collector->activity.bytes;
        }
    }
    Names *activities = &collector->needs->activities;
    size_t known = activities->list.count;
    event->activity = names_intern(activities, name);
    if (event->activity == known) {
        collector->activity_bytes += strlen(name) + BYTES_PER_NAME;
        fields_check_accents(&collector->fields, name);
    }
    return true;
}

static uint32_t keep_value(Collector *collector, const char *text) {
    uint32_t value = names_intern(&collector->value_texts, text);
    if (value == collector->values.count) {
        VEC_PUSH(collector->values, value_with_dates(collector->value_texts.list.items[value],
                                                     collector->options->time_format));
        collector->held_bytes += strlen(text) + BYTES_PER_NAME;
        fields_check_accents(&collector->fields, text);
    }
    return value;
}

static bool read_attributes(Collector *collector, Event *event, Error *error) {
    Fields *fields = &collector->fields;
    event->first_datum = (uint32_t)collector->data.count;
    for (size_t i = 0; i < fields->given.count; i++) {
        uint32_t key = fields->given.items[i];
        if (key >= collector->needs->uses.count)
            continue;
        uint32_t value = keep_value(collector, fields_text(fields, key));
        if (!fields_check_value(fields, key, collector->values.items[value], error))
            return false;
        VEC_PUSH(collector->data, (Datum){key, value});
        event->datum_count++;
    }
    return true;
}

bool collector_end_event(Collector *collector, uint32_t case_number, Error *error) {
    Event event = {.time = NO_TIME, .line = collector->fields.line, .case_number = case_number};
    collector->events_read++;
    if (!is_kept(collector)) {
        collector->events_dropped++;
    } else if (read_activity(collector, &event, error) &&
               fields_read_time(&collector->fields, &event.time, error) &&
               read_attributes(collector, &event, error) &&
               collector_hold(collector, sizeof event + event.datum_count * sizeof(Datum), error)) {
        VEC_PUSH(collector->events, event);
    } else {
        return false;
    }
    fields_clear(&collector->fields);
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
        if (collector->backward_cases++ == 0) {
            collector->backward_line = backward->line;
            text_add(&collector->backward_case, name);
        }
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
    if (options->time_column && !collector->fields.time_seen)
        log_warn(options, 0, "no event has '%s', which --time-column names", options->time_column);
    if (options->lifecycle_column && !collector->lifecycle_seen)
        log_warn(options, 0, "no event has '%s', which --lifecycle-column names",
                 options->lifecycle_column);
    if (options->lifecycle && !collector->lifecycle_seen)
        log_warn(options, 0, "no event has a lifecycle transition, so all are complete");
    for (size_t i = 0; collector->lifecycle_seen && i < collector->transitions.list.count; i++)
        if (!collector->transitions_seen[i])
            log_warn(options, 0, "no event has the lifecycle transition '%s'",
                     collector->transitions.list.items[i]);
}

bool collector_finish(const Collector *collector, Error *error) {
    const LogOptions *options = collector->options;
    if (collector->events_read == 0)
        return fail(error, STATUS_INPUT, "%s has no events", options->path);
    if (collector->events_dropped == collector->events_read)
        return fail(error, STATUS_INPUT, "%s: no event has the lifecycle transition '%s'",
                    options->path, options->lifecycle);
    warn_of_unmet_options(collector);
    if (collector->has_starts && collector->has_completions && !options->lifecycle &&
        !fields_matter(&collector->fields, collector->lifecycle_key))
        log_warn(options, 0,
                 "an activity that starts and completes counts as two events; --lifecycle "
                 "complete keeps one, and --lifecycle start,complete both");
    if (collector->backward_cases > 0)
        log_warn(options, collector->backward_line,
                 "time runs backwards in case '%.80s' (%zu case%s in all); events are taken in "
                 "file order unless you give --sort-by-time",
                 text_string(&collector->backward_case), collector->backward_cases,
                 plural(collector->backward_cases));
    if (collector->empty_cases > 0)
        log_warn(options, 0, "%zu case%s with no events%s, checked as empty",
                 collector->empty_cases, plural(collector->empty_cases),
                 options->lifecycle ? " after --lifecycle" : "");
    return true;
}

void collector_free(Collector *collector) {
    fields_free(&collector->fields);
    free(collector->activity_keys.items);
    text_free(&collector->activity);
    names_free(&collector->transitions);
    free(collector->transitions_seen);
    free(collector->events.items);
    free(collector->data.items);
    free(collector->values.items);
    names_free(&collector->value_texts);
    text_free(&collector->backward_case);
}
