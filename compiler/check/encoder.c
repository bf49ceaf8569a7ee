#include "check/encoder.h"

#include <string.h>
#include <strings.h>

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

static void note_value(LogNeeds *needs, uint32_t attribute, const Value *value) {
    AttributeUse *use = &needs->uses.items[attribute];
    use->named_marks |= missing_mark(value->text);
    use->equals_number |= value_equals_by_number(*value) && !value->is_date;
    names_intern(&needs->values, value->text);
}

static void note_uses(LogNeeds *needs, const Condition *condition) {
    for (; condition; condition = condition->next) {
        note_uses(needs, condition->first);
        const Comparison *comparison = &condition->comparison;
        if (comparison_orders(comparison) ||
            (comparison->value_count == 1 && is_truth_value(comparison->values)))
            needs->uses.items[comparison->left.attribute].ordered = true;
        if (comparison_orders(comparison) && comparison->value_count == 0)
            needs->uses.items[comparison->right.attribute].ordered = true;
        for (size_t i = 0; !comparison_orders(comparison) && i < comparison->value_count; i++)
            note_value(needs, comparison->left.attribute, &comparison->values[i]);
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
        note_uses(&encoder->needs, constraint->conditions[ROLE_ACTIVATION]);
        note_uses(&encoder->needs, constraint->conditions[ROLE_TARGET]);
    }
}

/* The new value stands for no number, so no comparison holds of it. */
static void add_other_value(Variable *variable, Arena *arena) {
    uint32_t size = variable->size++;
    const char **values = arena_allocate(arena, size + 1, sizeof *values);
    variable->values = memcpy(values, variable->values, size * sizeof *values);
    values[size] = "other";
    if (variable->numbers) {
        Number *numbers = arena_allocate(arena, size + 1, sizeof *numbers);
        variable->numbers = memcpy(numbers, variable->numbers, size * sizeof *numbers);
        numbers[size].integer = NO_INTEGER;
    }
}

static void add_other_values(Spec *spec) {
    Vocabulary *vocabulary = &spec->vocabulary;
    size_t count = vocabulary->variables.count;
    vocabulary->variables.count = vocabulary->width = 0; /* to lay out the columns again */
    for (size_t i = 0; i < count; i++) {
        Variable variable = vocabulary->variables.items[i];
        if (!variable_is_boolean(&variable) && !variable_is_derived(&variable))
            add_other_value(&variable, &spec->arena);
        vocabulary_add(vocabulary, variable);
    }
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
        if (values) {
            values[value] = value_of(name);
            encoder->needs.uses.items[number].named_marks |= missing_mark(name);
        }
    }
    encoder->values[number] = values;
    encoder->needs.uses.items[number].ordered = is_boolean;
}

void encoder_for_spec(Encoder *encoder, Spec *spec) {
    *encoder = (Encoder){.needs.attributes_suffice = true};
    add_other_values(spec);
    size_t count = spec->vocabulary.variables.count;
    while (count > 0 && variable_is_derived(&spec->vocabulary.variables.items[count - 1]))
        count--;
    encoder->declared_count = count;
    for (size_t i = 0; i < count; i++) {
        const Variable *variable = &spec->vocabulary.variables.items[i];
        names_intern(&encoder->needs.attributes, variable->name); /* attribute i is variable i */
        for (uint32_t value = 0; value < variable->size; value++)
            if (activity_of(variable, value))
                names_intern(&encoder->needs.activities, activity_of(variable, value));
    }
    prepare(encoder, &spec->vocabulary);
    encoder->values = arena_allocate(&encoder->arena, count, sizeof *encoder->values);
    encoder->strays =
        arena_allocate(&encoder->arena, spec->vocabulary.variables.count, sizeof *encoder->strays);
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
        step[variable] |= !value.is_date && (value.number > 0 || value.number < 0);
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
        if (datum.attribute < encoder->declared_count)
            set_from_attribute(encoder, datum.attribute, c->values[datum.value], event->line, step);
    }
}

bool encoder_misses_activity(const Encoder *encoder, uint32_t activity) {
    const KnownActivity *known = &encoder->activities[activity];
    for (size_t i = 0; !encoder->needs.is_one_run && !known->seen && i < known->settings.count; i++)
        if (encoder->of_model || !encoder->needs.uses.items[known->settings.items[i].variable].seen)
            return true;
    return false;
}

void encoder_free(Encoder *encoder) {
    for (size_t i = 0; i < encoder->activity_count; i++) {
        free(encoder->activities[i].settings.items);
        free(encoder->activities[i].tests.items);
    }
    log_needs_free(&encoder->needs);
    arena_free(&encoder->arena);
    *encoder = (Encoder){0};
}
