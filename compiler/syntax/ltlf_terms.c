/* Terms and comparisons, as the parser finds them. */
#include "base/options.h"
#include "logic/cases.h"
#include "logic/words.h"
#include "syntax/ltlf_reader.h"

#include <string.h>

static const Formula NO_FORMULA = UINT32_MAX;

static ExprPool *exprs_of(Reader *reader) {
    return &reader->spec->vocabulary.exprs;
}

bool read_number(Reader *reader, Word word, Phrase *result) {
    *result = (Phrase){.kind = PHRASE_TERM};
    uint64_t integer = 0;
    if (word.text[strlen(word.text) - 1] == 's') {
        if (!read_duration(reader, (Bound){.number = word}, &integer))
            return false;
    } else if (!is_numeral(word.text)) {
        double real = strtod(word.text, NULL);
        result->term = expr_real(exprs_of(reader), real);
        return isfinite(real) || reject(reader, word.span, "this number is too large for a double");
    } else if (!parse_count(word.text, &integer) || integer > INT64_MAX) {
        return reject(reader, word.span,
                      "this integer is too large for 64 bits; end it with .0 for a real");
    }
    result->term = expr_integer(exprs_of(reader), (int64_t)integer);
    return true;
}

static bool admit_term(Reader *reader, Span span, Expr term) {
    ExprNode node = expr_node(exprs_of(reader), term);
    if (node.depth > MAX_EXPR_DEPTH)
        return reject_past_limit(reader, span, "the term is nested past the limit of %d operations",
                                 MAX_EXPR_DEPTH);
    if (exprs_of(reader)->nodes.count > MAX_SUBFORMULAS)
        return reject_past_limit(reader, span, "the spec is past the limit of %d distinct terms",
                                 MAX_SUBFORMULAS);
    return node.size <= MAX_EXPR_SIZE ||
           reject_past_limit(
               reader, span,
               "with its let names written out, the term is past the limit of %d parts",
               MAX_EXPR_SIZE);
}

static void warn_of_constants(Reader *reader, ExprOp op, Span span, ExprNode a, ExprNode b,
                              ExprNode result) {
    if (b.op != EXPR_CONSTANT || number_is_missing(a.type, a.constant) ||
        number_is_missing(b.type, b.constant))
        return;
    bool divides = op == EXPR_DIVIDE || op == EXPR_REMAINDER;
    if ((divides && (b.type == TYPE_REAL ? b.constant.real == 0 : b.constant.integer == 0)) ||
        (result.op == EXPR_CONSTANT && number_is_missing(result.type, result.constant)))
        caution(reader, span, "this never has a value, so no comparison holds of it");
    else if (op == EXPR_DIVIDE && result.op == EXPR_CONSTANT && result.type == TYPE_INTEGER &&
             a.constant.integer % b.constant.integer != 0)
        caution(reader, span,
                "integers divide as in C, so this is %lld; end one with .0 for the fraction",
                (long long)result.constant.integer);
}

bool read_arithmetic(Reader *reader, ExprOp op, Span span, Phrase left, const Phrase *right,
                     Phrase *result) {
    if (expr_arity(op) != (right ? 2 : 1))
        return reject(reader, span, "%s takes %s", expr_spelling(op),
                      op == EXPR_PREV ? "a term and its value at the first step, as in prev(x, 0)"
                      : right         ? "one argument"
                                      : "two arguments");
    Phrase last = right ? *right : left;
    if (!as_term(reader, &left) || !as_term(reader, &last))
        return false;
    ExprPool *exprs = exprs_of(reader);
    Expr term =
        right ? expr_binary(exprs, op, left.term, last.term) : expr_unary(exprs, op, left.term);
    warn_of_constants(reader, op, span, expr_node(exprs, left.term), expr_node(exprs, last.term),
                      expr_node(exprs, term));
    *result = (Phrase){PHRASE_TERM, .term = term};
    return admit_term(reader, span, term);
}

/* No float is 0.1, so a constant is compared with one as a cell that says 0.1 would be read. */
static Expr rounded_for(Reader *reader, Expr term, Expr other) {
    ExprPool *exprs = exprs_of(reader);
    ExprNode near = expr_node(exprs, other);
    if (expr_node(exprs, term).op != EXPR_CONSTANT || near.op != EXPR_SIGNAL ||
        reader->spec->vocabulary.signals.items[near.index].kind != SIGNAL_FLOAT)
        return term;
    double rounded = (float)expr_node(exprs, expr_unary(exprs, EXPR_TO_REAL, term)).constant.real;
    return isinf(rounded) ? term : expr_real(exprs, rounded);
}

static bool compare_terms(Reader *reader, Expr left, ExprOp op, Span span, Expr right,
                          Formula *formula) {
    Expr a = rounded_for(reader, left, right), b = rounded_for(reader, right, left);
    Expr comparison = expr_binary(exprs_of(reader), op, a, b);
    return admit_term(reader, span, comparison) &&
           (formula_of_comparison(reader->spec, comparison, formula) ||
            reject_past_limit(reader, span,
                              "oneof variables beside signals or under prev are taken value by "
                              "value, and this is past the limit of %d cases; an int has no limit",
                              MAX_CASES));
}

static const Variable *variable_of(const Reader *reader, Phrase phrase) {
    return phrase.kind == PHRASE_WORD ? variable_named(reader, phrase.word) : NULL;
}

static const Names *values_of(const Reader *reader, const Variable *variable) {
    return &reader->symbols.values[variable - reader->spec->vocabulary.variables.items];
}

/* Whether `name = value` is an atom, or else a slip for one. */
static bool is_atom(const Reader *reader, Phrase name, Phrase value) {
    const Variable *variable = variable_of(reader, name);
    if (!variable || value.kind != PHRASE_WORD || value.bracketed)
        return false;
    const char *text = value.word.text;
    return has_name(values_of(reader, variable), text) ||
           !(has_name(&reader->variable_names, text) || has_name(&reader->let_names, text) ||
             (variable->numbers && strchr(text, '-')));
}

/* By the names of their values. */
static Formula same_value(Reader *reader, const Variable *a, const Variable *b) {
    FormulaPool *pool = &reader->spec->formulas;
    const Variable *variables = reader->spec->vocabulary.variables.items;
    Formula never = formula_constant(pool, OP_FALSE), same = never;
    for (uint32_t value = 0; value < a->size; value++) {
        uint32_t other = names_find(values_of(reader, b), a->values[value]);
        if (other == NAME_ABSENT)
            continue;
        Formula here = formula_atom(pool, (uint32_t)(a - variables), value);
        Formula both = formula_binary(pool, OP_AND, here,
                                      formula_atom(pool, (uint32_t)(b - variables), other));
        same = same == never ? both : formula_binary(pool, OP_OR, same, both);
    }
    return same;
}

static bool is_truth(const Reader *reader, Phrase phrase) {
    const Variable *variable = variable_of(reader, phrase);
    return variable ? variable_is_boolean(variable) : phrase.kind == PHRASE_FORMULA;
}

/* Sets `formula` to NO_FORMULA if the sides are to be compared as numbers. */
static bool read_symbolic_equality(Reader *reader, Phrase left, Span span, Phrase right,
                                   Formula *formula) {
    const Variable *a = variable_of(reader, left), *b = variable_of(reader, right);
    *formula = NO_FORMULA;
    if (is_atom(reader, left, right))
        return atom_of(reader, (Mention){left.word, right.word}, formula);
    if (is_truth(reader, left) && is_truth(reader, right))
        return reject(reader, span, "to compare formulas, write <-> or xor");
    if (a && b && a->values && b->values && !(a->numbers && b->numbers))
        *formula = same_value(reader, a, b);
    else if (b && !b->numbers && is_atom(reader, right, left))
        return atom_of(reader, (Mention){right.word, left.word}, formula);
    else if (!a && left.kind == PHRASE_WORD && right.kind == PHRASE_WORD &&
             !is_number(reader, left.word) && has_name(&reader->symbols.bare, right.word.text) &&
             !is_number(reader, right.word))
        return atom_of(reader, (Mention){left.word, right.word}, formula);
    return true;
}

static bool points_up(ExprOp op) {
    return op == EXPR_LESS || op == EXPR_AT_MOST;
}

/* a < b < c. */
static bool read_chain(Reader *reader, Phrase left, ExprOp op, Span span, Phrase right,
                       Phrase *result) {
    if (op >= EXPR_EQUAL || left.compared >= EXPR_EQUAL ||
        points_up(op) != points_up(left.compared))
        return reject(reader, span,
                      "comparisons form a chain only in one direction, as in 0 < x <= 5; join "
                      "others with &");
    Formula next;
    if (!as_term(reader, &right) || !compare_terms(reader, left.term, op, span, right.term, &next))
        return false;
    Formula both = formula_binary(&reader->spec->formulas, OP_AND, left.formula, next);
    return admit(reader, span, (Phrase){.formula = both, .term = right.term, .compared = op},
                 result);
}

bool read_comparison(Reader *reader, Phrase left, ExprOp op, Span span, Phrase right,
                     Phrase *result) {
    if (expr_compares(left.compared))
        return read_chain(reader, left, op, span, right, result);
    Formula formula = NO_FORMULA;
    if (op >= EXPR_EQUAL && !read_symbolic_equality(reader, left, span, right, &formula))
        return false;
    if (formula != NO_FORMULA && op == EXPR_UNEQUAL)
        formula = formula_unary(&reader->spec->formulas, OP_NOT, formula);
    if (formula == NO_FORMULA &&
        !(as_term(reader, &left) && as_term(reader, &right) &&
          compare_terms(reader, left.term, op, span, right.term, &formula)))
        return false;
    return admit(reader, span, (Phrase){.formula = formula, .term = right.term, .compared = op},
                 result);
}

/* Only a term with no value is not equal to itself. */
bool read_isnan(Reader *reader, Phrase term, Span span, Phrase *result) {
    Formula equal;
    return as_term(reader, &term) &&
           compare_terms(reader, term.term, EXPR_EQUAL, span, term.term, &equal) &&
           admit(reader, span,
                 (Phrase){.formula = formula_unary(&reader->spec->formulas, OP_NOT, equal)},
                 result);
}

static bool read_member(Reader *reader, Phrase subject, Member member, Phrase *result) {
    Span span = member.from.span;
    if (!member.is_range)
        return read_comparison(reader, subject, EXPR_EQUAL, span, member.from, result);
    if (!as_term(reader, &member.from) || !as_term(reader, &member.to))
        return false;
    ExprPool *exprs = exprs_of(reader);
    ExprNode order =
        expr_node(exprs, expr_binary(exprs, EXPR_GREATER, member.from.term, member.to.term));
    if (order.op == EXPR_CONSTANT && order.constant.integer)
        return reject(reader, ((Span){span.start, member.to.span.end}),
                      "the smaller end of a range comes first");
    return read_comparison(reader, member.from, EXPR_AT_MOST, span, subject, result) &&
           read_comparison(reader, *result, EXPR_AT_MOST, span, member.to, result);
}

bool read_membership(Reader *reader, Phrase subject, size_t first, Span span, Phrase *result) {
    Phrase any = {0}, one;
    for (size_t i = first; i < reader->members.count; i++) {
        if (!read_member(reader, subject, reader->members.items[i], &one))
            return false;
        any.formula =
            i == first ? one.formula
                       : formula_binary(&reader->spec->formulas, OP_OR, any.formula, one.formula);
    }
    return admit(reader, span, any, result);
}
