#include "check/read/fields.h"

#include "base/timestamp.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_ACCENT_WARNINGS = 5 };

typedef enum {
    DOUBT_MISSING,
    DOUBT_TEXT,
    DOUBT_CODE,
    DOUBT_UNREAD_TIME,
} Doubt;

static bool is_first(Fields *fields, uint32_t key, Doubt doubt) {
    unsigned *warned = &fields->by_key.items[key].warned, before = *warned;
    *warned |= 1u << doubt;
    return *warned != before;
}

static const char *key_name(const Fields *fields, uint32_t key) {
    return fields->keys.list.items[key];
}

void add_listed(Names *names, const char *list) {
    Text room = {0};
    while (list && *(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ",");
        names_intern(names, plain_name(list, length, &room));
        list += length;
    }
    text_free(&room);
}

uint32_t fields_add_key(Fields *fields, const char *key) {
    uint32_t number = names_intern(&fields->keys, key);
    if (number == fields->by_key.count)
        VEC_PUSH(fields->by_key, (Field){0});
    return number;
}

void fields_init(Fields *fields, const LogOptions *options, LogNeeds *needs) {
    *fields = (Fields){.options = options, .needs = needs};
    fields->date_key = fields->clock_key = fields->spec_clock = NAME_ABSENT;
    for (uint32_t i = 0; i < needs->attributes.list.count; i++) {
        fields_add_key(fields, needs->attributes.list.items[i]);
        if (needs->uses.items[i].is_clock)
            fields->spec_clock = i;
    }
    fields->time_key =
        fields_add_key(fields, options->time_column ? options->time_column : KEY_TIME);
    add_listed(&fields->missing, options->missing);
    for (size_t i = 0; i < needs->activities.list.count; i++)
        fields_check_accents(fields, needs->activities.list.items[i]);
    for (size_t i = 0; i < needs->values.list.count; i++)
        fields_check_accents(fields, needs->values.list.items[i]);
}

void fields_pair_time(Fields *fields, const char *partner, bool partner_is_date) {
    uint32_t key = fields_add_key(fields, partner);
    fields->date_key = partner_is_date ? key : fields->time_key;
    fields->clock_key = partner_is_date ? fields->time_key : key;
}

/* What depends on the times; NULL if nothing does. */
static const char *user_of_time(const Fields *fields) {
    return fields->options->sort_by_time ? "--sort-by-time"
           : fields->needs->needs_time   ? "a time window"
                                         : NULL;
}

static bool is_attribute(const Fields *fields, uint32_t key) {
    return key < fields->needs->uses.count;
}

bool fields_matter(const Fields *fields, uint32_t key) {
    return is_attribute(fields, key) || fields->by_key.items[key].is_name ||
           (key == fields->time_key && (user_of_time(fields) || fields->time_is_clock));
}

static bool is_missing(Fields *fields, uint32_t key, const char *text) {
    if (fields->by_key.items[key].is_name)
        return false;
    if (fields->options->missing)
        return names_find(&fields->missing, text) != NAME_ABSENT;
    unsigned mark = missing_mark(text);
    if (!mark || !is_attribute(fields, key))
        return mark != 0;
    AttributeUse *use = &fields->needs->uses.items[key];
    if (mark & use->named_marks)
        return false;
    use->seen = true;
    if (is_first(fields, key, DOUBT_MISSING))
        log_warn(fields->options, fields->line,
                 "%s is '%s', which is read as no value; --missing '' keeps it as text",
                 key_name(fields, key), text);
    return true;
}

static void put(Fields *fields, uint32_t key, const char *text) {
    if (!fields_text(fields, key))
        VEC_PUSH(fields->given, key);
    fields->by_key.items[key].text = text;
}

void fields_set(Fields *fields, uint32_t key, const char *text) {
    if (*text && !is_missing(fields, key, text))
        put(fields, key, text);
}

void fields_clear(Fields *fields) {
    while (fields->given.count > 0)
        fields->by_key.items[fields->given.items[--fields->given.count]].text = NULL;
}

/* Conditions on time:timestamp then read the whole time, too. */
static bool join_time(Fields *fields, int64_t *time) {
    if (fields->date_key == NAME_ABSENT)
        return false;
    const char *date = fields_text(fields, fields->date_key);
    const char *clock = fields_text(fields, fields->clock_key);
    if (!date || !clock || !parse_date_and_clock(date, clock, fields->options->time_format, time))
        return false;
    fields->time_joined = true;
    uint32_t key = names_find(&fields->keys, KEY_TIME);
    if (key != NAME_ABSENT && is_attribute(fields, key)) {
        text_clear(&fields->joined);
        text_add_timestamp(&fields->joined, *time);
        put(fields, key, fields->joined.bytes);
    }
    return true;
}

static const char *advice_on_time(Fields *fields, const char *text) {
    const LogOptions *options = fields->options;
    if (fields->clock_key == fields->time_key && is_time_of_day(text, options->time_format)) {
        const char *date = fields_text(fields, fields->date_key);
        return arena_format(&fields->arena, ADVICE_ON_DATE, date ? date : "",
                            key_name(fields, fields->date_key));
    }
    if (options->time_format)
        return "does not fit --time-format";
    if (is_time_of_day(text, NULL))
        return "has no date; name the column that has it with --date-column";
    return "is not a time like 2024-01-31 13:45:00; give its form, as in --time-format "
           "'%d/%m/%Y %H:%M'";
}

bool fields_read_time(Fields *fields, int64_t *time, Error *error) {
    const LogOptions *options = fields->options;
    const char *text = fields_text(fields, fields->time_key), *user = user_of_time(fields);
    if (!text)
        return !user || fail(error, STATUS_INPUT, "%s:%zu: this event has no time, which %s needs",
                             options->path, fields->line, user);
    fields->time_seen = true;
    fields->time_is_clock |=
        fields->spec_clock == fields->time_key ||
        (fields->spec_clock != NAME_ABSENT && !fields_text(fields, fields->spec_clock));
    if (join_time(fields, time))
        return true;
    bool lacks_date =
        fields->clock_key == fields->time_key && is_time_of_day(text, options->time_format);
    if (!lacks_date && parse_timestamp(text, options->time_format, time)) {
        if (user || fields->time_is_clock)
            doubt_time(&fields->time_doubts, options, fields->line, text,
                       fields->date_key == fields->time_key ? key_name(fields, fields->clock_key)
                                                            : NULL);
        return true;
    }
    if (user || options->time_format)
        return fail(error, STATUS_INPUT, "%s:%zu: '%.80s' %s", options->path, fields->line, text,
                    advice_on_time(fields, text));
    if (fields->spec_clock == NAME_ABSENT && is_first(fields, fields->time_key, DOUBT_UNREAD_TIME))
        log_warn(options, fields->line, "the order of events goes unchecked, since '%.80s' %s",
                 text, advice_on_time(fields, text));
    return true;
}

/* A word such as "unknown" is no number, but "1,234" or "$5" is one that we would misread. */
static bool check_unordered(Fields *fields, uint32_t attribute, const char *text, Error *error) {
    bool has_digit = false, has_letter = false;
    for (const char *c = text; *c; c++) {
        has_digit |= isdigit((unsigned char)*c) != 0;
        has_letter |= isalpha((unsigned char)*c) != 0;
    }
    if (has_digit && !has_letter)
        return fail(error, STATUS_INPUT,
                    "%s:%zu: %s is '%.80s'; write numbers as 1234.5, with no units or grouping, "
                    "and dates as 2024-01-31 or as --time-format says",
                    fields->options->path, fields->line, key_name(fields, attribute), text);
    if (is_first(fields, attribute, DOUBT_TEXT))
        log_warn(fields->options, fields->line,
                 "%s is '%.80s', which is not a number, a date, true or false; such values never "
                 "count as one",
                 key_name(fields, attribute), text);
    return true;
}

bool fields_check_value(Fields *fields, uint32_t attribute, Value value, Error *error) {
    AttributeUse *use = &fields->needs->uses.items[attribute];
    use->seen = true;
    if (isnan(value.number))
        return !use->ordered || check_unordered(fields, attribute, value.text, error);
    *(value.is_date ? &use->has_date : &use->has_number) = true;
    if (value.is_code && use->equals_number && is_first(fields, attribute, DOUBT_CODE))
        log_warn(fields->options, fields->line,
                 "%s is '%.80s', and a leading zero makes a code, which equals no number",
                 key_name(fields, attribute), value.text);
    if ((use->ordered || use->is_signal) && fields->points_may_group)
        fields->points_may_group = !doubt_point(fields->options, fields->line, value.text);
    return true;
}

void fields_check_accents(Fields *fields, const char *text) {
    const char *other = accents_add(&fields->accents, text);
    if (other && fields->accent_warnings++ < MAX_ACCENT_WARNINGS)
        log_warn(fields->options, fields->line,
                 "'%.80s' is not '%.80s': they use the two Unicode spellings of an accent, NFC and "
                 "NFD; normalise the log and the spec to one, as `uconv -x nfc` does",
                 text, other);
}

void fields_free(Fields *fields) {
    names_free(&fields->keys);
    free(fields->by_key.items);
    free(fields->given.items);
    names_free(&fields->missing);
    text_free(&fields->joined);
    accents_free(&fields->accents);
    arena_free(&fields->arena);
}
