/* A spec's variables, declared or implied, and its rules. */
#include "base/options.h"
#include "logic/words.h"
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
    vocabulary_add_boolean(&reader->spec->vocabulary, keep(reader, name.text));
    return true;
}

bool declare_value(Reader *reader, Word value) {
    if (!is_new(&reader->line_values, value.text))
        return reject(reader, value.span, "the value '%s' is listed twice", value.text);
    return has_room(reader, value.span, reader->line_values.list.count);
}

bool declare_range(Reader *reader, Word from, Word to) {
    Span span = {from.span.start, to.span.end};
    uint64_t first, last;
    if (!parse_count(from.text, &first) || !parse_count(to.text, &last))
        return reject_past_limit(reader, span, "a range's ends must fit in 64 bits");
    if (first > last)
        return reject(reader, span, "the smaller end of a range comes first");
    for (uint64_t value = first;; value++) {
        const char *text = arena_format(&reader->arena, "%llu", (unsigned long long)value);
        if (!declare_value(reader, (Word){text, span, false}))
            return false;
        if (value == last)
            return true;
    }
}

bool declare_oneof(Reader *reader) {
    Vocabulary *vocabulary = &reader->spec->vocabulary;
    uint32_t size = (uint32_t)reader->line_values.list.count, first = 0;
    const char **values = arena_allocate(&reader->spec->arena, size, sizeof *values);
    for (uint32_t i = 0; i < size; i++)
        values[i] = keep(reader, reader->line_values.list.items[i]);
    for (size_t i = 0; i < reader->line_variables.count; i++) {
        Word name = reader->line_variables.items[i];
        if (!admit_variable(reader, name, size))
            return false;
        if (i == 0)
            first = vocabulary_add_oneof(vocabulary, keep(reader, name.text), values, size);
        else
            vocabulary_add_sibling(vocabulary, keep(reader, name.text), first);
    }
    reader->line_variables.count = 0;
    names_free(&reader->line_values);
    return true;
}

static void warn_of_other_reading(Reader *reader, Word name) {
    const char *text = name.text;
    size_t from, to;
    if (name_hides_operator(text, &from, &to))
        caution(reader, name.span,
                "'%s' is read as one name; write \"%s\" or declare it to say so, or write "
                "%.*s%s%.*s %s for the operator%s",
                text, text, (int)from, text, from ? " " : "", (int)(to - from), text + from,
                text + to, plural(to - from));
    else if (strcmp(text, "tt") == 0 || strcmp(text, "ff") == 0)
        caution(reader, name.span,
                "'%s' is read as a name; write \"%s\" or declare it to say so, or write %s for "
                "the constant",
                text, text, *text == 't' ? "true" : "false");
}

/* Sets `name` to the symbol that a mention introduces; its text is NULL for 0 and 1. */
static bool implied_name(Reader *reader, Mention mention, Word *name) {
    *name = mention.name;
    if (mention.value.text) {
        if (!reader->options.exclusive || strcmp(name->text, EXCLUSIVE_VARIABLE) != 0)
            return reject(reader, name->span, "'%s' is not declared; add: oneof %s { %s, ... }",
                          name->text, name->text, mention.value.text);
        *name = mention.value;
    } else if (is_truth_digit(*name)) {
        if (reader->options.exclusive)
            caution(reader, name->span, "read as the constant %s; for a symbol, write \"%s\"",
                    *name->text == '1' ? "true" : "false", name->text);
        name->text = NULL;
    } else if (!name->quoted) {
        if (is_numeral(name->text))
            return reject(reader, name->span,
                          "to be a name, a number needs quotes or a "
                          "declaration such as: oneof digit { 0..9 }");
        warn_of_other_reading(reader, *name);
    }
    return true;
}

/* Runs of digits compare as numbers, so c2 comes before c10. */
static int compare_naturally(const void *a, const void *b) {
    return strverscmp(((const Word *)a)->text, ((const Word *)b)->text);
}

static bool declare_sorted(Reader *reader, Word *names, size_t count) {
    qsort(names, count, sizeof *names, compare_naturally);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(names[i - 1].text, names[i].text) == 0)
            continue;
        if (!(reader->options.exclusive ? declare_value : declare_boolean)(reader, names[i]))
            return false;
    }
    if (reader->line_values.list.count == 0)
        return true;
    if (reader->line_values.list.count == 1)
        caution(reader, names[0].span,
                "with --exclusive, the only symbol holds at every step; to "
                "allow others, declare: oneof symbol { %s, other }",
                names[0].text);
    VEC_PUSH(reader->line_variables, (Word){.text = EXCLUSIVE_VARIABLE});
    return declare_oneof(reader);
}

bool declare_mentioned(Reader *reader) {
    Word *names = allocate(reader->mentions.count, sizeof *names);
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < reader->mentions.count; i++) {
        ok = implied_name(reader, reader->mentions.items[i], &names[count]);
        count += names[count].text != NULL;
    }
    ok = ok && declare_sorted(reader, names, count);
    free(names);
    return ok;
}

static uint32_t line_at(Reader *reader, uint32_t offset) {
    const char *text = reader->source->text;
    for (uint32_t *at = &reader->line_counted_to; *at < offset; ++*at)
        reader->line += text[*at] == '\n' || (text[*at] == '\r' && text[*at + 1] != '\n');
    return reader->line + 1;
}

/* A rule with neither a name nor a title gets its name once all the others are known. */
bool add_rule(Reader *reader, const Word *name, Span span, Phrase phrase) {
    if (name && !is_new(&reader->rule_names, name->text))
        return reject(reader, name->span, "another rule is already named '%s'", name->text);
    if (reader->spec->rules.count == MAX_RULES)
        return reject_past_limit(reader, span, "the spec is past the limit of %d rules", MAX_RULES);
    const char *title = name ? name->text : phrase.title;
    VEC_PUSH(reader->spec->rules, (Rule){title ? keep(reader, title) : NULL, phrase.formula,
                                         line_at(reader, span.start), phrase.activations});
    return true;
}
