/* A spec's variables, signals and names. */
#include "base/options.h"
#include "syntax/ltlf_reader.h"

#include <string.h>

static const char *keep(Reader *reader, const char *text) {
    return arena_copy(&reader->spec->arena, text, strlen(text));
}

static bool is_new(Names *names, const char *name) {
    size_t count = names->list.count;
    return names_intern(names, name) == count;
}

static bool has_room(Reader *reader, Span span, size_t more_symbols) {
    return reader->spec->vocabulary.width + more_symbols <= MAX_SYMBOLS ||
           reject_past_limit(reader, span, "the spec is past the limit of %d Booleans and values",
                             MAX_SYMBOLS);
}

static bool admit_variable(Reader *reader, Word name, size_t symbols) {
    if (!is_new(&reader->variable_names, name.text))
        return reject(reader, name.span, "'%s' is declared twice", name.text);
    if (reader->variable_names.list.count > MAX_VARIABLES)
        return reject_past_limit(reader, name.span, "the spec is past the limit of %d variables",
                                 MAX_VARIABLES);
    return has_room(reader, name.span, symbols);
}

bool declare_boolean(Reader *reader, Word name) {
    if (!admit_variable(reader, name, 1))
        return false;
    Vocabulary *vocabulary = &reader->spec->vocabulary;
    if (reader->line_is_given)
        vocabulary_add(vocabulary, (Variable){.name = keep(reader, name.text),
                                              .size = 2,
                                              .classifier = NO_CLASSIFIER,
                                              .given = true});
    else
        vocabulary_add_boolean(vocabulary, keep(reader, name.text));
    return true;
}

bool declare_signal(Reader *reader, Word name) {
    if (!admit_variable(reader, name, 0))
        return false;
    VEC_PUSH(reader->spec->vocabulary.signals,
             (Signal){keep(reader, name.text), reader->line_kind});
    return true;
}

bool find_time_unit(const char *name, TimeUnit *unit) {
    for (*unit = UNIT_S; *unit <= UNIT_NS; ++*unit)
        if (strcmp(name, time_unit_name(*unit)) == 0 ||
            (*unit == UNIT_US && strcmp(name, "µs") == 0))
            return true;
    return false;
}

bool declare_clock(Reader *reader, Word name, Word unit) {
    Vocabulary *vocabulary = &reader->spec->vocabulary;
    if (vocabulary->has_clock)
        return reject(reader, name.span, "a spec has one clock, and this one has '%s'",
                      vocabulary->signals.items[vocabulary->clock].name);
    if (!find_time_unit(unit.text, &vocabulary->unit))
        return reject(reader, unit.span, "a unit of time is s, ms, us or ns");
    vocabulary->has_clock = true;
    vocabulary->clock = (uint32_t)vocabulary->signals.count;
    reader->line_kind = SIGNAL_TIME;
    return declare_signal(reader, name);
}

bool declare_let(Reader *reader, Word name, Span body) {
    VEC_PUSH(reader->bodies, (Body){body, true});
    return is_new(&reader->let_names, name.text) ||
           reject(reader, name.span, "'%s' is defined twice", name.text);
}

bool declare_value(Reader *reader, Word value) {
    if (!is_new(&reader->line_values, value.text))
        return reject(reader, value.span, "the value '%s' is listed twice", value.text);
    return has_room(reader, value.span, reader->line_values.list.count);
}

typedef struct {
    bool negative;
    uint64_t magnitude;
} RangeEnd;

static bool read_end(Word word, RangeEnd *end) {
    bool ok = parse_count(word.text + (*word.text == '-'), &end->magnitude);
    end->negative = ok && *word.text == '-' && end->magnitude > 0;
    return ok;
}

bool declare_range(Reader *reader, Word from, Word to) {
    Span span = {from.span.start, to.span.end};
    RangeEnd at, last;
    if (!read_end(from, &at) || !read_end(to, &last))
        return reject_past_limit(reader, span, "a range's ends must fit in 64 bits");
    if (at.negative != last.negative ? last.negative
        : at.negative                ? at.magnitude < last.magnitude
                                     : at.magnitude > last.magnitude)
        return reject(reader, span, "the smaller end of a range comes first");
    for (;;) {
        const char *text = arena_format(&reader->arena, "%s%llu", at.negative ? "-" : "",
                                        (unsigned long long)at.magnitude);
        if (!declare_value(reader, (Word){text, span, false}))
            return false;
        if (at.negative == last.negative && at.magnitude == last.magnitude)
            return true;
        at = at.negative ? (RangeEnd){at.magnitude > 1, at.magnitude - 1}
                         : (RangeEnd){false, at.magnitude + 1};
    }
}

/* The first variable of the classifier that `like` names. */
static bool find_model(Reader *reader, Word like, const Variable **model) {
    const Vocabulary *vocabulary = &reader->spec->vocabulary;
    const Variable *named = NULL;
    for (size_t i = 0; i < vocabulary->variables.count && !named; i++)
        if (strcmp(vocabulary->variables.items[i].name, like.text) == 0)
            named = &vocabulary->variables.items[i];
    if (reader->line_is_given)
        return reject(reader, like.span,
                      "a given variable is not learned, so it shares no classifier");
    if (!named || variable_is_boolean(named) || named->given)
        return reject(reader, like.span,
                      "'like' takes a learned oneof that is declared above, and '%s' is not one",
                      like.text);
    for (*model = vocabulary->variables.items; (*model)->classifier != named->classifier;)
        ++*model;
    return true;
}

static bool share_classifier(Reader *reader, Word like, Variable *variable) {
    const Variable *model;
    if (!find_model(reader, like, &model))
        return false;
    uint32_t *classes = arena_allocate(&reader->spec->arena, variable->size, sizeof *classes);
    memset(classes, 0xff, variable->size * sizeof *classes);
    for (uint32_t symbol = 0; symbol < model->size; symbol++) {
        uint32_t value = names_find(&reader->line_values, model->values[symbol]);
        if (value != NAME_ABSENT)
            classes[value] = symbol;
    }
    for (uint32_t value = 0; value < variable->size; value++)
        if (classes[value] == NAME_ABSENT)
            return reject(reader, like.span,
                          "'%s' has no value '%s', so its classifier cannot read it; declare the "
                          "variable with the most values first",
                          model->name, variable->values[value]);
    variable->classifier = model->classifier;
    variable->classes = classes;
    return true;
}

bool declare_oneof(Reader *reader, const Word *like) {
    Vocabulary *vocabulary = &reader->spec->vocabulary;
    uint32_t size = (uint32_t)reader->line_values.list.count;
    const char **values = arena_allocate(&reader->spec->arena, size, sizeof *values);
    for (uint32_t i = 0; i < size; i++)
        values[i] = keep(reader, reader->line_values.list.items[i]);
    Variable variable = {.size = size,
                         .values = values,
                         .classifier = NO_CLASSIFIER,
                         .given = reader->line_is_given,
                         .numbers = numbers_of_values(&reader->spec->arena, values, size)};
    if (like && !share_classifier(reader, *like, &variable))
        return false;
    if (!like && !variable.given)
        variable.classifier = vocabulary->classifier_count++;
    for (size_t i = 0; i < reader->line_variables.count; i++) {
        Word name = reader->line_variables.items[i];
        if (!admit_variable(reader, name, size))
            return false;
        variable.name = keep(reader, name.text);
        vocabulary_add(vocabulary, variable);
    }
    reader->line_variables.count = 0;
    names_free(&reader->line_values);
    return true;
}
