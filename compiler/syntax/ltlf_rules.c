/* A spec's rules and `let` names. */
#include "syntax/ltlf_reader.h"

#include <string.h>

static uint32_t line_at(Reader *reader, uint32_t offset) {
    const char *text = reader->source->text;
    for (uint32_t *at = &reader->line_counted_to; *at < offset; ++*at)
        reader->line += text[*at] == '\n' || (text[*at] == '\r' && text[*at + 1] != '\n');
    return reader->line + 1;
}

static void warn_of_blind_operator(Reader *reader, Span span) {
    if (reader->options.at_last)
        caution(reader, span,
                "with --at last a rule is read at the last step, so this %.*s looks at that step "
                "only; leave out --at last to read it from the first",
                SPAN_TEXT(reader, span));
    else
        caution(
            reader, span,
            "a rule is read at the first step, so this %.*s looks at the first step only; write "
            "G(...) to ask it at every step, or give --at last to ask it at the last",
            SPAN_TEXT(reader, span));
}

static Formula at_last_step(FormulaPool *pool, Formula formula) {
    Formula last = formula_constant(pool, OP_LAST);
    return formula_unary(pool, OP_ALWAYS, formula_binary(pool, OP_IMPLIES, last, formula));
}

/* A rule with neither a name nor a title gets its name once all the others are known. */
bool add_rule(Reader *reader, const Word *name, Span span, Phrase phrase) {
    Spec *spec = reader->spec;
    if (!as_formula(reader, &phrase))
        return false;
    if (name && has_name(&reader->rule_names, name->text))
        return reject(reader, name->span, "another rule is already named '%s'", name->text);
    if (name)
        names_intern(&reader->rule_names, name->text);
    if (spec->rules.count == MAX_RULES)
        return reject_past_limit(reader, span, "the spec is past the limit of %d rules", MAX_RULES);
    if (phrase.blind.end)
        warn_of_blind_operator(reader, phrase.blind);
    const char *title = name ? name->text : phrase.title;
    Rule rule = {title ? arena_copy(&spec->arena, title, strlen(title)) : NULL, phrase.formula,
                 line_at(reader, span.start), phrase.activations};
    if (reader->options.at_last && formula_node(&spec->formulas, rule.formula).op != OP_MATCHES)
        rule = (Rule){rule.name, at_last_step(&spec->formulas, rule.formula), .line = rule.line};
    VEC_PUSH(spec->rules, rule);
    return true;
}

bool define_let(Reader *reader, Word name, Phrase phrase) {
    if (has_name(&reader->variable_names, name.text) || has_name(&reader->symbols.bare, name.text))
        return reject(reader, name.span, "'%s' is already a variable, a signal or a value",
                      name.text);
    bool is_term = phrase.kind == PHRASE_TERM ||
                   (phrase.kind == PHRASE_WORD && is_number(reader, phrase.word));
    if (!(is_term ? as_term : as_formula)(reader, &phrase))
        return false;
    VEC_PUSH(reader->lets, read_brackets(phrase));
    VEC_PUSH(reader->spec->definitions,
             (Definition){arena_copy(&reader->spec->arena, name.text, strlen(name.text)), is_term,
                          is_term ? phrase.term : phrase.formula});
    return true;
}

void name_rules(Reader *reader) {
    Spec *spec = reader->spec;
    for (size_t i = 0; i < spec->rules.count; i++) {
        Rule *rule = &spec->rules.items[i];
        if (rule->name)
            continue;
        rule->name = arena_format(&spec->arena, "rule_%zu", i + 1);
        for (size_t n = 2; names_find(&reader->rule_names, rule->name) != NAME_ABSENT; n++)
            rule->name = arena_format(&spec->arena, "rule_%zu_%zu", i + 1, n);
    }
}
