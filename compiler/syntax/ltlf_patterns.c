/* The regular expressions of `matches`, as the parser finds them. */
#include "syntax/ltlf_reader.h"

#include <string.h>

static Phrase keep_pattern(Reader *reader, Pattern pattern) {
    VEC_PUSH(reader->patterns, pattern);
    return (Phrase){PHRASE_PATTERN, .pattern = (uint32_t)reader->patterns.count - 1};
}

static bool as_guard(Reader *reader, Phrase *phrase) {
    Span span = phrase->span;
    if (!as_formula(reader, phrase) || !admit(reader, span, *phrase, phrase))
        return false;
    return !reader->shapes.items[phrase->formula].temporal ||
           reject(reader, span,
                  "a pattern is made of formulas about one step, and this is not one");
}

static bool as_pattern(Reader *reader, Phrase *phrase) {
    if (phrase->kind == PHRASE_PATTERN)
        return true;
    if (!as_guard(reader, phrase))
        return false;
    *phrase = keep_pattern(reader, pattern_step(&reader->pattern_builder, phrase->formula));
    return true;
}

static bool has_room(Reader *reader, Span span) {
    return reader->pattern_builder.parts <= MAX_NFA_PARTS ||
           reject_past_limit(reader, span,
                             "with repeats written out, the patterns are past the limit of %d "
                             "states and edges",
                             MAX_NFA_PARTS);
}

bool read_sequence(Reader *reader, Phrase left, PatternJoin *join, Span span, Phrase right,
                   Phrase *result) {
    if (!as_pattern(reader, &left) || !as_pattern(reader, &right))
        return false;
    join(&reader->pattern_builder, &reader->patterns.items[left.pattern],
         &reader->patterns.items[right.pattern]);
    *result = left;
    return has_room(reader, span);
}

bool read_pattern_infix(Reader *reader, Phrase left, Operator op, Span span, Phrase right,
                        Phrase *result) {
    bool is_single = span.end - span.start == 1 && reader->source->text[span.start] == '&';
    if (op != OP_AND && op != OP_OR)
        return as_formula(reader, left.kind == PHRASE_PATTERN ? &left : &right);
    PatternJoin *join = op == OP_OR ? pattern_either
                        : is_single ? pattern_both_start
                                    : pattern_both;
    return read_sequence(reader, left, join, span, right, result);
}

static Pattern any_without(PatternBuilder *builder, Formula guard) {
    Pattern pattern = pattern_step(builder, formula_unary(builder->pool, OP_NOT, guard));
    pattern_repeat(builder, &pattern, 0, UNBOUNDED);
    return pattern;
}

/* p[->n] ends at the nth p, and p[=n] may go on without another. */
static bool read_occurrences(Reader *reader, Phrase operand, Bounds count, bool goes_on,
                             Phrase *result) {
    PatternBuilder *builder = &reader->pattern_builder;
    if (!as_guard(reader, &operand))
        return false;
    Pattern pattern = any_without(builder, operand.formula);
    Pattern next = pattern_step(builder, operand.formula);
    pattern_then(builder, &pattern, &next);
    pattern_repeat(builder, &pattern, count.from, count.to);
    if (goes_on) {
        next = any_without(builder, operand.formula);
        pattern_then(builder, &pattern, &next);
    }
    *result = keep_pattern(reader, pattern);
    return true;
}

bool read_repeat(Reader *reader, Phrase operand, Span span, Bounds count, Phrase *result) {
    const char *text = reader->source->text + span.start;
    char sign = text[strspn(text, "[ \t")];
    if (count.timed)
        return reject(reader, span, "a pattern counts steps, not time");
    if (!count.numbered)
        count = (Bounds){sign == '+' || sign == '-', sign == '-' ? 1 : UNBOUNDED, .numbered = true};
    if (sign == '-' && strstr(arena_format(&reader->arena, "%.*s", SPAN_TEXT(reader, span)), ">.."))
        count.from = count.to > 0; /* [->..n] starts at one */
    if (sign == '-' || sign == '=')
        return read_occurrences(reader, operand, count, sign == '=', result) &&
               has_room(reader, span);
    if (!as_pattern(reader, &operand))
        return false;
    pattern_repeat(&reader->pattern_builder, &reader->patterns.items[operand.pattern], count.from,
                   count.to);
    *result = operand;
    return has_room(reader, span);
}

/* On one line, with no comments. */
static const char *text_of(Reader *reader, Span span) {
    size_t first = reader->next_token;
    while (first > 0 && reader->tokens.items[first - 1].span.start >= span.start)
        first--;
    Text text = {0};
    uint32_t end = span.start;
    for (const Token *token = &reader->tokens.items[first]; end < span.end; token++) {
        if (token->span.start < end)
            continue;
        text_format(&text, "%s%.*s", token->span.start > end ? " " : "",
                    SPAN_TEXT(reader, token->span));
        end = token->span.end;
    }
    const char *kept = arena_copy(&reader->spec->arena, text.bytes, text.length);
    text_free(&text);
    return kept;
}

bool read_matches(Reader *reader, Phrase pattern, Span span, Phrase *result) {
    Spec *spec = reader->spec;
    if (!as_pattern(reader, &pattern))
        return false;
    Nfa nfa = nfa_of_pattern(&spec->arena, &reader->patterns.items[pattern.pattern]);
    nfa.text = text_of(reader, span);
    return admit(reader, span, (Phrase){.formula = spec_add_nfa(spec, nfa)}, result);
}
