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
    DOUBT_PART_OF_TIME,
    DOUBT_ZONE,
} Doubt;

void log_warn(const LogOptions *options, size_t line, const char *format, ...) {
    FILE *warnings = options->warnings;
    if (!warnings)
        return;
    fputs(options->path, warnings);
    if (line > 0)
        fprintf(warnings, ":%zu", line);
    fputs(": warning: ", warnings);
    va_list rest;
    va_start(rest, format);
    vfprintf(warnings, format, rest);
    va_end(rest);
    fputc('\n', warnings);
}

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
    *fields = (Fields){
        .options = options, .needs = needs, .date_key = NAME_ABSENT, .clock_key = NAME_ABSENT};
    for (size_t i = 0; i < needs->attributes.list.count; i++)
        fields_add_key(fields, needs->attributes.list.items[i]);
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
           (key == fields->time_key && user_of_time(fields));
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

/* A time that was read, but may not be the whole truth. */
static void doubt_time(Fields *fields, const char *text) {
    const LogOptions *options = fields->options;
    uint32_t key = fields->time_key;
    if (has_unknown_zone(text, options->time_format) && is_first(fields, key, DOUBT_ZONE))
        log_warn(options, fields->line,
                 "the zone in '%.80s' is unknown or has several meanings, so it counts as UTC; "
                 "gaps between two zones will be wrong",
                 text);
    if (fields->date_key == key && !strchr(text, ':') && is_first(fields, key, DOUBT_PART_OF_TIME))
        log_warn(options, fields->line, "%s has no time of day like 13:45, so '%.80s' is midnight",
                 key_name(fields, fields->clock_key), text);
    if (options->time_format && is_time_of_day(text, options->time_format) &&
        is_first(fields, key, DOUBT_PART_OF_TIME))
        log_warn(options, fields->line,
                 "'%.80s' has no date, so all events count as on one day; if a column has the "
                 "date, name it with --date-column",
                 text);
}

static const char *advice_on_time(Fields *fields, const char *text) {
    const LogOptions *options = fields->options;
    if (fields->clock_key == fields->time_key && is_time_of_day(text, options->time_format)) {
        const char *date = fields_text(fields, fields->date_key);
        return arena_format(&fields->arena,
                            "goes with the date '%.80s' in %s, which is not like 2024-01-31; give "
                            "the form of both, as in --time-format '%%d/%%m/%%Y %%H:%%M'",
                            date ? date : "", key_name(fields, fields->date_key));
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
    if (join_time(fields, time))
        return true;
    bool lacks_date =
        fields->clock_key == fields->time_key && is_time_of_day(text, options->time_format);
    if (!lacks_date && parse_timestamp(text, options->time_format, time)) {
        if (user)
            doubt_time(fields, text);
        return true;
    }
    if (user || options->time_format)
        return fail(error, STATUS_INPUT, "%s:%zu: '%.80s' %s", options->path, fields->line, text,
                    advice_on_time(fields, text));
    if (!fields->needs->has_clock && is_first(fields, fields->time_key, DOUBT_UNREAD_TIME))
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
    if (use->ordered && fields->points_may_group && may_group_thousands(value.text, '.')) {
        log_warn(fields->options, fields->line,
                 "the point in '%s' is read as a decimal point; if it groups thousands, save the "
                 "numbers without it",
                 value.text);
        fields->points_may_group = false;
    }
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
