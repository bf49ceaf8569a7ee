#include "logic/print.h"

#include "base/quote.h"
#include "logic/words.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static bool is_identifier(const char *name) {
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_')
            return false;
    return *name && !isdigit((unsigned char)*name);
}

void print_name(Text *out, const char *name) {
    Operator op;
    if (is_identifier(name) && classify_word(name, strlen(name), &op) == WORD_NAME)
        text_add(out, name);
    else
        text_add_quoted(out, name);
}

void print_value(Text *out, const char *name) {
    (is_numeral(name + (*name == '-')) ? text_add : print_name)(out, name);
}

static bool has_symbol(const Variable *variable, const char *name) {
    if (variable_is_boolean(variable))
        return strcmp(variable->name, name) == 0;
    for (uint32_t value = 0; value < variable->size; value++)
        if (strcmp(variable->values[value], name) == 0)
            return true;
    return false;
}

static bool is_ambiguous(const Vocabulary *vocabulary, uint32_t variable, const char *name) {
    for (uint32_t other = 0; other < vocabulary->variables.count; other++)
        if (other != variable && has_symbol(&vocabulary->variables.items[other], name))
            return true;
    return false;
}

/* A bare number would look like a constant. */
static bool needs_variable(const Vocabulary *vocabulary, uint32_t variable, uint32_t value) {
    const Variable *owner = &vocabulary->variables.items[variable];
    return !variable_is_boolean(owner) &&
           (owner->numbers || is_numeral(owner->values[value]) ||
            is_ambiguous(vocabulary, variable, owner->values[value]));
}

static void print_equation(Text *out, const Variable *owner, const char *sign, uint32_t value) {
    print_name(out, owner->name);
    text_add(out, sign);
    print_value(out, owner->values[value]);
}

static void print_symbol(Text *out, const Vocabulary *vocabulary, uint32_t variable, uint32_t value,
                         const char *sign) {
    const Variable *owner = &vocabulary->variables.items[variable];
    if (variable_is_derived(owner) && variable_is_boolean(owner)) {
        text_format(out, "%s(%s)", value ? "" : "!", owner->name);
    } else if (variable_is_derived(owner)) {
        text_format(out, "(%s)", owner->values[value]);
    } else if (variable_is_boolean(owner)) {
        text_add(out, value ? "" : "!");
        print_name(out, owner->name);
    } else if (needs_variable(vocabulary, variable, value)) {
        print_equation(out, owner, sign, value);
    } else {
        print_name(out, owner->values[value]);
    }
}

void print_atom(Text *out, const Vocabulary *vocabulary, uint32_t variable, uint32_t value) {
    print_symbol(out, vocabulary, variable, value, " = ");
}

static bool share_a_line(const Variable *a, const Variable *b) {
    return a->classifier == b->classifier && a->values == b->values &&
           variable_is_derived(a) == variable_is_derived(b);
}

static void print_domain(Text *out, const Vocabulary *vocabulary, const Variable *variable) {
    for (uint32_t value = 0; value < variable->size; value++) {
        text_add(out, value ? ", " : " { ");
        print_value(out, variable->values[value]);
    }
    text_add(out, " }");
    if (!variable->classes)
        return;
    const Variable *first = vocabulary->variables.items;
    while (first->classifier != variable->classifier)
        first++;
    text_add(out, " like ");
    print_name(out, first->name);
}

static void print_signals(Text *out, const Vocabulary *vocabulary, const char *separator,
                          size_t start) {
    for (size_t i = 0; i < vocabulary->signals.count; i++) {
        const Signal *signal = &vocabulary->signals.items[i];
        if (i > 0 && signal[-1].kind == signal->kind)
            text_add(out, ", ");
        else
            text_format(out, "%s%s ", out->length > start ? separator : "",
                        signal_kind_name(signal->kind));
        print_name(out, signal->name);
        if (signal->kind == SIGNAL_TIME)
            text_format(out, " in %s", time_unit_name(vocabulary->unit));
    }
}

void print_declarations(Text *out, const Vocabulary *vocabulary, const char *separator) {
    size_t start = out->length, count = vocabulary->variables.count;
    for (size_t i = 0; i < count && !variable_is_derived(&vocabulary->variables.items[i]); i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if (i > 0 && share_a_line(variable - 1, variable))
            text_add(out, ", ");
        else
            text_format(out, "%s%s%s ", i > 0 ? separator : "", variable->given ? "given " : "",
                        variable_is_boolean(variable) ? "bool" : "oneof");
        print_name(out, variable->name);
        if (variable->values && (i + 1 == count || !share_a_line(variable, variable + 1)))
            print_domain(out, vocabulary, variable);
    }
    print_signals(out, vocabulary, separator, start);
}

/* What is still to be written: fixed text, or else a formula or only its operator. */
typedef struct {
    const char *text;
    Formula formula;
    bool only_operator;
} Piece;

typedef VEC(Piece) Pieces;

static void push_text(Pieces *pieces, const char *text) {
    VEC_PUSH(*pieces, (Piece){.text = text});
}

static void push_operand(Pieces *pieces, Formula operand, bool bracketed) {
    push_text(pieces, bracketed ? ")" : "");
    VEC_PUSH(*pieces, (Piece){.formula = operand});
    push_text(pieces, bracketed ? "(" : "");
}

/* X[n] for F[n..n], and so on; NULL for U and S. */
static const char *single_step_spelling(Operator op) {
    static const Operator SHIFTS[] = {OP_NEXT, OP_WEAK_NEXT, OP_YESTERDAY, OP_WEAK_YESTERDAY};
    return operator_arity(op) == 1 ? operator_spelling(SHIFTS[op - OP_EVENTUALLY_WITHIN]) : NULL;
}

void print_operator(Text *out, const Vocabulary *vocabulary, FormulaNode node) {
    const char *spelling = operator_spelling(node.op);
    const char *unit = node.timed ? time_unit_name(vocabulary->unit) : "";
    if (!operator_has_window(node.op))
        text_add(out, spelling);
    else if (node.from == node.to && !node.timed && single_step_spelling(node.op))
        text_format(out, "%s[%" PRIu64 "]", single_step_spelling(node.op), node.from);
    else if (node.to == UNBOUNDED)
        text_format(out, "%s[%" PRIu64 "%s..]", spelling, node.from, unit);
    else
        text_format(out, "%s[%" PRIu64 "..%" PRIu64 "%s]", spelling, node.from, node.to, unit);
}

static void print_unary(Text *out, const Spec *spec, FormulaNode node, Pieces *pieces) {
    FormulaNode operand = formula_node(&spec->formulas, node.left);
    bool bracketed = operator_arity(operand.op) == 2 || operand.op == OP_COMPARE ||
                     (operand.op == OP_ATOM &&
                      needs_variable(&spec->vocabulary, operand.variable, operand.value));
    print_operator(out, &spec->vocabulary, node);
    text_add(out, bracketed || node.op == OP_NOT ? "" : " ");
    push_operand(pieces, node.left, bracketed);
}

static void push_binary(const FormulaPool *pool, Formula formula, Pieces *pieces) {
    FormulaNode node = formula_node(pool, formula);
    Operator left = formula_node(pool, node.left).op, right = formula_node(pool, node.right).op;
    bool is_chain = left == node.op && (left == OP_AND || left == OP_OR || left == OP_XOR);
    bool in_time = node.op >= OP_UNTIL;
    push_operand(pieces, node.right,
                 operator_arity(right) == 2 || (in_time && right == OP_COMPARE));
    push_text(pieces, " ");
    VEC_PUSH(*pieces, (Piece){.formula = formula, .only_operator = true});
    push_text(pieces, " ");
    push_operand(pieces, node.left,
                 (operator_arity(left) == 2 && !is_chain) || (in_time && left == OP_COMPARE));
}

static void print_piece(Text *out, const Spec *spec, Piece piece, Pieces *pieces) {
    FormulaNode node = formula_node(&spec->formulas, piece.formula);
    if (node.op == OP_ATOM)
        print_atom(out, &spec->vocabulary, node.variable, node.value);
    else if (node.op == OP_COMPARE)
        print_expr(out, &spec->vocabulary, node.expr);
    else if (node.op == OP_MATCHES)
        text_add(out, spec->nfas.items[node.nfa].text);
    else if (operator_arity(node.op) == 0 || piece.only_operator)
        print_operator(out, &spec->vocabulary, node);
    else if (operator_arity(node.op) == 1)
        print_unary(out, spec, node, pieces);
    else
        push_binary(&spec->formulas, piece.formula, pieces);
}

void print_formula_within(Text *out, const Spec *spec, Formula formula, size_t max_bytes) {
    size_t start = out->length;
    Pieces pieces = {0};
    VEC_PUSH(pieces, (Piece){.formula = formula});
    while (pieces.count > 0) {
        Piece piece = pieces.items[--pieces.count];
        if (piece.text) {
            text_add(out, piece.text);
        } else if (piece.only_operator || out->length - start < max_bytes) {
            print_piece(out, spec, piece, &pieces);
        } else {
            text_add(out, "...");
            break;
        }
    }
    free(pieces.items);
}

void print_formula(Text *out, const Spec *spec, Formula formula) {
    print_formula_within(out, spec, formula, MAX_PRINTED_BYTES);
}

static void print_step(Text *out, const Vocabulary *vocabulary, const Trace *trace, size_t step) {
    size_t start = out->length, count = vocabulary->variables.count;
    for (size_t i = 0; trace->signals && i < vocabulary->signals.count; i++) {
        text_add(out, i ? "," : "");
        print_name(out, vocabulary->signals.items[i].name);
        text_add(out, "=");
        print_signal_value(out, &vocabulary->signals.items[i],
                           trace->signals[step * vocabulary->signals.count + i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        uint32_t value = trace->values[step * count + i];
        if ((variable_is_boolean(variable) && !value) ||
            (variable_is_derived(variable) && trace->signals))
            continue;
        text_add(out, out->length > start ? "," : "");
        print_symbol(out, vocabulary, i, value, "=");
    }
    text_add(out, out->length > start ? "" : "-");
}

void print_trace(Text *out, const Vocabulary *vocabulary, const Trace *trace) {
    for (size_t step = 0; step < trace->length; step++) {
        text_add(out, step ? ";" : "");
        print_step(out, vocabulary, trace, step);
    }
}
