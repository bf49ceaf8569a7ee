/* The formulas of the draft, as the parser finds them. */
#include "base/options.h"
#include "logic/declare.h"
#include "logic/words.h"
#include "syntax/ltlf_reader.h"

#include <string.h>

enum { LONGEST_TITLE = 200 };

static uint32_t depth_of(const Reader *reader, FormulaNode node) {
    const uint32_t *depths = reader->depths.items;
    if (operator_arity(node.op) == 0)
        return 0;
    if (operator_arity(node.op) == 1)
        return depths[node.left] + 1;
    bool chains = node.op == OP_AND || node.op == OP_OR || node.op == OP_XOR || node.op == OP_IFF;
    bool continues = chains && formula_node(&reader->draft, node.left).op == node.op;
    uint32_t left = depths[node.left] + !continues, right = depths[node.right] + 1;
    return left > right ? left : right;
}

/* Checks a new formula against the limits. */
static bool admit(Reader *reader, Span span, Phrase phrase, Phrase *result) {
    while (reader->depths.count < reader->draft.nodes.count) {
        uint32_t depth = depth_of(reader, reader->draft.nodes.items[reader->depths.count]);
        VEC_PUSH(reader->depths, depth);
    }
    if (reader->depths.items[phrase.formula] > MAX_NESTING) {
        reject_nesting(reader, span);
        return false;
    }
    *result = phrase;
    return reader->draft.nodes.count <= MAX_SUBFORMULAS ||
           reject_past_limit(reader, span, "the spec is past the limit of %d distinct subformulas",
                             MAX_SUBFORMULAS);
}

bool read_atom(Reader *reader, Mention mention, Phrase *result) {
    Text key = {0};
    text_format(&key, "%d%s\n%s", mention.name.quoted && is_numeral(mention.name.text),
                mention.name.text, mention.value.text ? mention.value.text : "");
    uint32_t number = names_intern(&reader->mention_keys, text_string(&key));
    text_free(&key);
    if (number == reader->mentions.count)
        VEC_PUSH(reader->mentions, mention);
    Phrase atom = {.formula = formula_atom(&reader->draft, number, 0)};
    return admit(reader, mention.name.span, atom, result);
}

Phrase read_constant(Reader *reader, Operator op, Span span) {
    const char *spelling = operator_spelling(op);
    if ((op == OP_FIRST || op == OP_LAST) &&
        strncmp(reader->source->text + span.start, spelling, strlen(spelling)) != 0)
        caution(reader, span, "read as the constant '%s'; for a name, write \"%.*s\"", spelling,
                SPAN_TEXT(reader, span));
    return (Phrase){.formula = formula_constant(&reader->draft, op)};
}

static bool read_bound(Reader *reader, Word word, uint32_t *bound) {
    uint64_t number;
    if (!parse_count(word.text, &number) || number > MAX_BOUND)
        return reject_past_limit(reader, word.span, "this bound is past the limit of %d steps",
                                 MAX_BOUND);
    *bound = (uint32_t)number;
    return true;
}

bool read_steps(Reader *reader, Word from, const Word *to, Bounds *bounds) {
    *bounds = (Bounds){.numbered = true, .ranged = to != NULL};
    Word last = to ? *to : from;
    if (!read_bound(reader, from, &bounds->from) || !read_bound(reader, last, &bounds->to))
        return false;
    return bounds->from <= bounds->to || reject(reader, ((Span){from.span.start, last.span.end}),
                                                "the smaller bound comes first");
}

static bool check_bounds(Reader *reader, Operator op, Bounds bounds, Span span) {
    if (!bounds.numbered && !bounds.strong)
        return true;
    if (op == OP_EVENTUALLY || op == OP_ALWAYS)
        return bounds.ranged || reject(reader, span, "%s takes a range of steps, as in %s[1..3]",
                                       operator_spelling(op), operator_spelling(op));
    if (op != OP_NEXT && op != OP_WEAK_NEXT)
        return reject(reader, span, "only X, WX, F and G take bounds");
    if (bounds.ranged)
        return reject(reader, span, "%s takes one number; F and G take a range",
                      operator_spelling(op));
    return op == OP_NEXT || !bounds.strong || reject(reader, span, "WX is weak and takes no '!'");
}

/* For the forms whose strength is in doubt. Notes them, so that a mix can be refused. */
static bool is_weak(Reader *reader, Bounds bounds, Span span) {
    Span *first = bounds.strong ? &reader->marked_next : &reader->plain_next;
    if (first->end == 0)
        *first = span;
    return !bounds.strong && reader->options.next == NEXT_WEAK;
}

/* Spot's weak F[a:b] also holds, and its strong G[a:b!] fails, if the trace ends before step b. */
static Formula within(Reader *reader, Operator op, Bounds bounds, Span span, Formula operand) {
    FormulaPool *pool = &reader->draft;
    Operator bounded = op == OP_ALWAYS ? OP_ALWAYS_WITHIN : OP_EVENTUALLY_WITHIN;
    Formula result = formula_bounded(pool, bounded, bounds.from, bounds.to, operand);
    bool in_doubt = bounds.strong || (bounds.colon && op == OP_EVENTUALLY);
    bool weak = in_doubt && is_weak(reader, bounds, span);
    if (op == OP_EVENTUALLY && !in_doubt && reader->options.next == NEXT_WEAK)
        caution(reader, span,
                "this needs its step to exist even with --next weak; for Spot's "
                "weak reading, write F[%u:%u]",
                bounds.from, bounds.to);
    if (op == OP_EVENTUALLY ? !weak : !bounds.strong)
        return result;
    Formula reaches = formula_bounded(pool, OP_EVENTUALLY_WITHIN, bounds.to, bounds.to,
                                      formula_constant(pool, OP_TRUE));
    return formula_binary(pool, weak ? OP_IMPLIES : OP_AND, reaches, result);
}

bool read_prefix(Reader *reader, Operator op, Bounds bounds, Span span, Phrase operand,
                 Phrase *result) {
    if (!check_bounds(reader, op, bounds, span))
        return false;
    if (op == OP_NEXT && is_weak(reader, bounds, span))
        op = OP_WEAK_NEXT;
    Formula formula;
    if (bounds.ranged)
        formula = within(reader, op, bounds, span, operand.formula);
    else if (bounds.numbered)
        formula =
            formula_bounded(&reader->draft, op == OP_NEXT ? OP_EVENTUALLY_WITHIN : OP_ALWAYS_WITHIN,
                            bounds.from, bounds.to, operand.formula);
    else
        formula = formula_unary(&reader->draft, op, operand.formula);
    return admit(reader, span, (Phrase){.formula = formula}, result);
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

bool read_infix(Reader *reader, Phrase left, Operator op, Span span, Phrase right, Phrase *result) {
    warn_of_chain(reader, left, op, span, right);
    Formula formula = formula_binary(&reader->draft, op, left.formula, right.formula);
    return admit(reader, span, (Phrase){.formula = formula, .unbracketed = op}, result);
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
    Formula a = first.formula, b = (second ? *second : first).formula;
    Phrase phrase = {.formula = declare_formula(&reader->draft, kind, a, b),
                     .title = title_of(reader, whole),
                     .activations = declare_activations(kind, a, b)};
    return admit(reader, name, phrase, result);
}
