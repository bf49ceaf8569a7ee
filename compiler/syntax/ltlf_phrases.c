/* Formulas, as the parser finds them. */
#include "logic/declare.h"
#include "logic/words.h"
#include "syntax/ltlf_reader.h"

#include <string.h>

enum { LONGEST_TITLE = 200 };

static FormulaShape shape_of(const Reader *reader, FormulaNode node) {
    bool temporal = operator_looks_back(node.op) || operator_looks_ahead(node.op) ||
                    node.op == OP_FIRST || node.op == OP_LAST;
    if (operator_arity(node.op) == 0)
        return (FormulaShape){0, temporal};
    FormulaShape left = reader->shapes.items[node.left];
    if (operator_arity(node.op) == 1)
        return (FormulaShape){left.depth + 1, temporal || left.temporal};
    FormulaShape right = reader->shapes.items[node.right];
    bool chains = node.op == OP_AND || node.op == OP_OR || node.op == OP_XOR || node.op == OP_IFF;
    bool continues = chains && formula_node(&reader->spec->formulas, node.left).op == node.op;
    left.depth += !continues;
    return (FormulaShape){left.depth > right.depth ? left.depth : right.depth + 1,
                          temporal || left.temporal || right.temporal};
}

bool admit(Reader *reader, Span span, Phrase phrase, Phrase *result) {
    const FormulaPool *pool = &reader->spec->formulas;
    while (reader->shapes.count < pool->nodes.count) {
        FormulaShape shape = shape_of(reader, pool->nodes.items[reader->shapes.count]);
        VEC_PUSH(reader->shapes, shape);
    }
    if (reader->shapes.items[phrase.formula].depth > MAX_NESTING) {
        reject_nesting(reader, span);
        return false;
    }
    *result = phrase;
    return pool->nodes.count <= MAX_SUBFORMULAS ||
           reject_past_limit(reader, span, "the spec is past the limit of %d distinct subformulas",
                             MAX_SUBFORMULAS);
}

Phrase read_brackets(Phrase inner) {
    return (Phrase){inner.kind,
                    inner.span,
                    inner.formula,
                    inner.term,
                    .pattern = inner.pattern,
                    .word = inner.word,
                    .bracketed = true,
                    .blind = inner.blind};
}

Phrase read_constant(Reader *reader, Operator op, Span span) {
    const char *spelling = operator_spelling(op);
    if ((op == OP_FIRST || op == OP_LAST) &&
        !has_prefix(reader->source->text + span.start, spelling))
        caution(reader, span, "read as the constant '%s'; for a name, write \"%.*s\"", spelling,
                SPAN_TEXT(reader, span));
    return (Phrase){.formula = formula_constant(&reader->spec->formulas, op)};
}

/* At the first step there is no past to see, and at the last no future, until an operator that
 * looks the other way has moved on from there. `inner` is the operands' own. */
static Span blind_operator(const Reader *reader, Operator op, Span span, Span inner) {
    if (!operator_looks_back(op) && !operator_looks_ahead(op))
        return inner;
    return operator_looks_ahead(op) == reader->options.at_last ? span : (Span){0};
}

bool read_prefix(Reader *reader, Operator op, Bounds bounds, Span span, Phrase operand,
                 Phrase *result) {
    Phrase phrase = {0};
    if (!as_formula(reader, &operand) ||
        !apply_operator(reader, op, bounds, span, operand.formula, 0, &phrase.formula))
        return false;
    phrase.blind = blind_operator(reader, op, span, operand.blind);
    return admit(reader, span, phrase, result);
}

/* Bounds belong to the last operator of the run. */
bool read_run(Reader *reader, Span run, Bounds bounds, Phrase operand, Phrase *result) {
    const char *text = reader->source->text;
    *result = operand;
    for (uint32_t end = run.end; end > run.start; bounds = (Bounds){0}) {
        Span span = {end - (end - run.start > 1 && text[end - 2] == 'W' ? 2 : 1), end};
        Operator op = OP_FALSE;
        classify_word(text + span.start, span.end - span.start, &op);
        if (!read_prefix(reader, op, bounds, span, *result, result))
            return false;
        end = span.start;
    }
    return true;
}

static void warn_of_chain(Reader *reader, Phrase left, Operator op, Span span, Phrase right) {
    const char *reading = NULL;
    if (op == OP_IMPLIES && right.unbracketed == OP_IMPLIES)
        reading = "a -> b -> c is read as a -> (b -> c)";
    else if (op == OP_IFF && left.unbracketed == OP_IFF)
        reading = "a <-> b <-> c is read as (a <-> b) <-> c, not as 'all three are equal'";
    else if (op == OP_IFF && left.unbracketed == OP_IMPLIES)
        reading = "a -> b <-> c is read as (a -> b) <-> c";
    if (reading)
        caution(reader, span, "%s; other tools differ, so add brackets", reading);
}

bool read_infix(Reader *reader, Phrase left, Operator op, Bounds bounds, Span span, Phrase right,
                Phrase *result) {
    if (left.kind == PHRASE_PATTERN || right.kind == PHRASE_PATTERN)
        return read_pattern_infix(reader, left, op, span, right, result);
    Phrase phrase = {.unbracketed = op};
    if (!as_formula(reader, &left) || !as_formula(reader, &right) ||
        !apply_operator(reader, op, bounds, span, left.formula, right.formula, &phrase.formula))
        return false;
    warn_of_chain(reader, left, op, span, right);
    phrase.blind = blind_operator(reader, op, span, left.blind.end ? left.blind : right.blind);
    return admit(reader, span, phrase, result);
}

/* NULL unless the text is one short line. */
static const char *title_of(Reader *reader, Span span) {
    if (span.end - span.start > LONGEST_TITLE)
        return NULL;
    const char *title = arena_format(&reader->arena, "%.*s", SPAN_TEXT(reader, span));
    return strpbrk(title, "\r\n") ? NULL : title;
}

bool read_template(Reader *reader, Span name, Span whole, Phrase first, const Phrase *second,
                   Phrase *result) {
    const char *text = reader->source->text;
    while (text[name.end - 1] == ' ' || text[name.end - 1] == '\t')
        name.end--;
    DeclareKind kind;
    Error cause;
    if (!declare_lookup(text + name.start, name.end - name.start, &kind, &cause)) {
        source_error(reader->source, name, reader->error, cause.status, "%s", cause.message);
        return false;
    }
    if (kind.template->arity != (second ? 2 : 1))
        return reject(reader, whole, "%s takes %s", kind.template->name,
                      second ? "one argument" : "two arguments");
    Phrase last = second ? *second : first;
    if (!as_formula(reader, &first) || !as_formula(reader, &last))
        return false;
    Formula a = first.formula, b = last.formula;
    Phrase phrase = {.formula = declare_formula(&reader->spec->formulas, kind, a, b),
                     .blind = reader->options.at_last ? name : (Span){0},
                     .title = title_of(reader, whole),
                     .activations = declare_activations(kind, a, b)};
    return admit(reader, name, phrase, result);
}
