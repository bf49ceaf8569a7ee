#include "check/encoder.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_NAMED_IN_WARNING = 20 };

static void copy_names(Names *copy, const Names *names) {
    for (size_t i = 0; i < names->list.count; i++)
        names_intern(copy, names->list.items[i]);
}

/* Once the spec's activities, attributes and variables are known. */
static void prepare(Encoder *encoder, const Vocabulary *vocabulary) {
    Arena *arena = &encoder->arena;
    encoder->vocabulary = vocabulary;
    encoder->activity_count = encoder->needs.activities.list.count;
    encoder->activities = arena_allocate(arena, encoder->activity_count, sizeof(KnownActivity));
    encoder->idle = arena_allocate(arena, vocabulary->variables.count, sizeof(uint32_t));
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        encoder->idle[i] = variable_is_boolean(variable) ? 0 : variable->size - 1;
    }
    for (size_t i = 0; i < encoder->needs.attributes.list.count; i++)
        VEC_PUSH(encoder->needs.uses, (AttributeUse){0});
}

static bool is_truth_value(const Value *value) {
    return strcasecmp(value->text, "true") == 0 || strcasecmp(value->text, "false") == 0;
}

static void note_numbers(LogNeeds *needs, const Condition *condition) {
    for (; condition; condition = condition->next) {
        note_numbers(needs, condition->first);
        const Comparison *comparison = &condition->comparison;
        if (comparison_orders(comparison) ||
            (comparison->value_count == 1 && is_truth_value(comparison->values)))
            needs->uses.items[comparison->left.attribute].numeric = true;
        if (comparison_orders(comparison) && comparison->value_count == 0)
            needs->uses.items[comparison->right.attribute].numeric = true;
    }
}

void encoder_for_model(Encoder *encoder, const Model *model, Spec *spec) {
    *encoder = (Encoder){.of_model = true};
    EventTests tests = {0};
    model_to_spec(model, WORLD_OPEN, spec, &tests);
    copy_names(&encoder->needs.activities, &model->activities);
    copy_names(&encoder->needs.attributes, &model->attributes);
    prepare(encoder, &spec->vocabulary);
    for (uint32_t activity = 0; activity < encoder->activity_count; activity++)
        VEC_PUSH(encoder->activities[activity].settings, (Setting){0, activity});
    for (size_t i = 0; i < tests.count; i++)
        VEC_PUSH(encoder->activities[tests.items[i].activity].tests, tests.items[i]);
    free(tests.items);
    for (size_t i = 0; i < model->constraints.count; i++) {
        const Constraint *constraint = &model->constraints.items[i];
        encoder->needs.needs_time |= constraint->window != NULL;
        note_numbers(&encoder->needs, constraint->conditions[ROLE_ACTIVATION]);
        note_numbers(&encoder->needs, constraint->conditions[ROLE_TARGET]);
    }
}

static void add_other_values(Spec *spec) {
    Vocabulary wider = {0};
    for (size_t i = 0; i < spec->vocabulary.variables.count; i++) {
        const Variable *variable = &spec->vocabulary.variables.items[i];
        if (variable_is_boolean(variable)) {
            vocabulary_add_boolean(&wider, variable->name);
            continue;
        }
        const char **values = arena_allocate(&spec->arena, variable->size + 1, sizeof *values);
        memcpy(values, variable->values, variable->size * sizeof *values);
        values[variable->size] = "other";
        vocabulary_add_oneof(&wider, variable->name, values, variable->size + 1);
    }
    vocabulary_free(&spec->vocabulary);
    spec->vocabulary = wider;
}

/* The name of the activity that gives the variable this value, or NULL if none does. */
static const char *activity_of(const Variable *variable, uint32_t value) {
    if (variable_is_boolean(variable))
        return value == 1 ? variable->name : NULL;
    return value + 1 < variable->size ? variable->values[value] : NULL;
}

static void bind_variable(Encoder *encoder, uint32_t number) {
    const Variable *variable = &encoder->vocabulary->variables.items[number];
    bool is_boolean = variable_is_boolean(variable);
    Value *values =
        is_boolean ? NULL : arena_allocate(&encoder->arena, variable->size, sizeof *values);
    for (uint32_t value = 0; value < variable->size; value++) {
        const char *name = activity_of(variable, value);
        if (!name)
            continue;
        uint32_t activity = names_find(&encoder->needs.activities, name);
        VEC_PUSH(encoder->activities[activity].settings, (Setting){number, value});
        if (values)
            values[value] = value_of(name);
    }
    encoder->values[number] = values;
    encoder->needs.uses.items[number].numeric = is_boolean;
}

void encoder_for_spec(Encoder *encoder, Spec *spec) {
    *encoder = (Encoder){.needs.attributes_suffice = true};
    add_other_values(spec);
    size_t count = spec->vocabulary.variables.count;
    for (size_t i = 0; i < count; i++) {
        const Variable *variable = &spec->vocabulary.variables.items[i];
        names_intern(&encoder->needs.attributes, variable->name); /* attribute i is variable i */
        for (uint32_t value = 0; value < variable->size; value++)
            if (activity_of(variable, value))
                names_intern(&encoder->needs.activities, activity_of(variable, value));
    }
    prepare(encoder, &spec->vocabulary);
    encoder->values = arena_allocate(&encoder->arena, count, sizeof *encoder->values);
    encoder->strays = arena_allocate(&encoder->arena, count, sizeof *encoder->strays);
    for (uint32_t i = 0; i < count; i++)
        bind_variable(encoder, i);
}

static bool passes(EventTest test, const Case *c, const Event *event) {
    if (test.since_start) {
        int64_t elapsed = llabs(event->time - c->events[0].time);
        return elapsed >= test.since_start->least && elapsed <= test.since_start->most;
    }
    const Comparison *comparison = test.comparison;
    const Value *left = case_value(c, event, comparison->left.attribute);
    return left &&
           comparison_holds(comparison, left, case_value(c, event, comparison->right.attribute));
}

static void set_from_attribute(Encoder *encoder, uint32_t variable, Value value, size_t line,
                               uint32_t *step) {
    const Value *values = encoder->values[variable];
    if (!values) {
        step[variable] |= value.number > 0 || value.number < 0;
        return;
    }
    step[variable] = 0;
    while (step[variable] < encoder->idle[variable] && !values_equal(values[step[variable]], value))
        step[variable]++;
    if (step[variable] == encoder->idle[variable] && !encoder->strays[variable].text)
        encoder->strays[variable] = (Stray){arena_format(&encoder->arena, "%s", value.text), line};
}

void encode_event(Encoder *encoder, const Case *c, const Event *event, uint32_t *step) {
    memcpy(step, encoder->idle, encoder->vocabulary->variables.count * sizeof *step);
    if (event->activity < encoder->activity_count) {
        KnownActivity *known = &encoder->activities[event->activity];
        known->seen = true;
        for (size_t i = 0; i < known->settings.count; i++)
            step[known->settings.items[i].variable] = known->settings.items[i].value;
        for (size_t i = 0; i < known->tests.count; i++)
            step[known->tests.items[i].variable] = passes(known->tests.items[i], c, event);
    }
    for (uint32_t i = 0; !encoder->of_model && i < event->datum_count; i++) {
        Datum datum = c->data[event->first_datum + i];
        set_from_attribute(encoder, datum.attribute, c->values[datum.value], event->line, step);
    }
}

bool encoder_misses_activity(const Encoder *encoder, uint32_t activity) {
    const KnownActivity *known = &encoder->activities[activity];
    for (size_t i = 0; !known->seen && i < known->settings.count; i++)
        if (encoder->of_model || !encoder->needs.uses.items[known->settings.items[i].variable].seen)
            return true;
    return false;
}

static void warn_of_activities(const Encoder *encoder, const char *log_path, FILE *warnings) {
    const char *const *names = encoder->needs.activities.list.items;
    size_t own = encoder->activity_count, others = encoder->needs.activities.list.count - own;
    size_t missing = 0;
    for (uint32_t activity = 0; activity < own; activity++) {
        if (!encoder_misses_activity(encoder, activity) || missing++ >= MAX_NAMED_IN_WARNING)
            continue;
        const char *close = suggest_name(names[activity], names + own, others);
        fprintf(warnings, "%s: warning: the activity '%s' never occurs", log_path, names[activity]);
        if (close)
            fprintf(warnings, "; the log has '%s'", close);
        fputc('\n', warnings);
    }
    if (missing > MAX_NAMED_IN_WARNING)
        fprintf(warnings, "%s: warning: nor do %zu more, which --json lists\n", log_path,
                missing - MAX_NAMED_IN_WARNING);
}

static const char *fold(Text *room, const char *name) {
    text_clear(room);
    for (; *name; name++)
        if (!strchr(" \t_-", *name))
            text_add_char(room, (char)tolower((unsigned char)*name));
    return text_string(room);
}

/* Of another spelling of an activity that does occur; for one that does not, it is suggested. */
static void warn_of_spellings(const Encoder *encoder, const char *log_path, FILE *warnings) {
    const Names *activities = &encoder->needs.activities;
    Names folded = {0};
    VEC(const char *) spellings = {0};
    Text room = {0};
    for (size_t i = 0; i < encoder->activity_count; i++)
        if (encoder->activities[i].seen &&
            names_intern(&folded, fold(&room, activities->list.items[i])) == spellings.count)
            VEC_PUSH(spellings, activities->list.items[i]);
    size_t warned = 0;
    for (size_t i = encoder->activity_count; i < activities->list.count; i++) {
        uint32_t like = names_find(&folded, fold(&room, activities->list.items[i]));
        if (like < spellings.count && warned++ < MAX_NAMED_IN_WARNING)
            fprintf(warnings, "%s: warning: '%s' counts as another activity than '%s'\n", log_path,
                    activities->list.items[i], spellings.items[like]);
    }
    text_free(&room);
    free(spellings.items);
    names_free(&folded);
}

static void warn_of_strays(const Encoder *encoder, const char *log_path, FILE *warnings) {
    for (size_t i = 0; encoder->strays && i < encoder->vocabulary->variables.count; i++) {
        const Variable *variable = &encoder->vocabulary->variables.items[i];
        Stray stray = encoder->strays[i];
        if (!stray.text)
            continue;
        fprintf(warnings, "%s:%zu: warning: '%.80s' is no value of %s, so none of them holds there",
                log_path, stray.line, stray.text, variable->name);
        const char *close = suggest_name(stray.text, variable->values, variable->size - 1);
        if (close)
            fprintf(warnings, "; the spec has '%s'", close);
        fputc('\n', warnings);
    }
}

void encoder_warn_of_missing(const Encoder *encoder, const char *log_path, FILE *warnings) {
    warn_of_strays(encoder, log_path, warnings);
    warn_of_activities(encoder, log_path, warnings);
    warn_of_spellings(encoder, log_path, warnings);
    for (size_t i = 0; encoder->of_model && i < encoder->needs.uses.count; i++)
        if (!encoder->needs.uses.items[i].seen)
            fprintf(warnings,
                    "%s: warning: no event has the attribute '%s', so no comparison of it holds\n",
                    log_path, encoder->needs.attributes.list.items[i]);
}

void encoder_free(Encoder *encoder) {
    for (size_t i = 0; i < encoder->activity_count; i++) {
        free(encoder->activities[i].settings.items);
        free(encoder->activities[i].tests.items);
    }
    names_free(&encoder->needs.activities);
    names_free(&encoder->needs.attributes);
    free(encoder->needs.uses.items);
    arena_free(&encoder->arena);
    *encoder = (Encoder){0};
}
