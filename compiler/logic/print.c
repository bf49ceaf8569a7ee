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
    (is_numeral(name) ? text_add : print_name)(out, name);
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
           (is_numeral(owner->values[value]) ||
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
    if (variable_is_boolean(owner)) {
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

void print_declarations(Text *out, const Vocabulary *vocabulary, const char *separator) {
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool starts = i == 0 || variable[-1].classifier != variable->classifier;
        bool ends =
            i + 1 == vocabulary->variables.count || variable[1].classifier != variable->classifier;
        text_add(out, starts && i > 0 ? separator : "");
        text_add(out, !starts ? ", " : variable_is_boolean(variable) ? "bool " : "oneof ");
        print_name(out, variable->name);
        for (uint32_t value = 0; ends && variable->values && value < variable->size; value++) {
            text_add(out, value ? ", " : " { ");
            print_value(out, variable->values[value]);
            text_add(out, value + 1 == variable->size ? " }" : "");
        }
    }
}

/* What is still to be written: fixed text, or else a formula. */
typedef struct {
    const char *text;
    Formula formula;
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

static void print_prefix(Text *out, FormulaNode node) {
    if (node.op != OP_EVENTUALLY_WITHIN && node.op != OP_ALWAYS_WITHIN)
        text_add(out, operator_spelling(node.op));
    else if (node.from == node.to)
        text_format(out, "%s[%" PRIu64 "]", node.op == OP_ALWAYS_WITHIN ? "WX" : "X", node.from);
    else
        text_format(out, "%s[%" PRIu64 "..%" PRIu64 "]", operator_spelling(node.op), node.from,
                    node.to);
}

static void print_unary(Text *out, const Spec *spec, FormulaNode node, Pieces *pieces) {
    FormulaNode operand = formula_node(&spec->formulas, node.left);
    bool bracketed = operator_arity(operand.op) == 2 ||
                     (operand.op == OP_ATOM &&
                      needs_variable(&spec->vocabulary, operand.variable, operand.value));
    print_prefix(out, node);
    text_add(out, bracketed || node.op == OP_NOT ? "" : " ");
    push_operand(pieces, node.left, bracketed);
}

static void push_binary(const FormulaPool *pool, FormulaNode node, Pieces *pieces) {
    Operator left = formula_node(pool, node.left).op, right = formula_node(pool, node.right).op;
    bool is_chain = left == node.op && (left == OP_AND || left == OP_OR || left == OP_XOR);
    push_operand(pieces, node.right, operator_arity(right) == 2);
    push_text(pieces, " ");
    push_text(pieces, operator_spelling(node.op));
    push_text(pieces, " ");
    push_operand(pieces, node.left, operator_arity(left) == 2 && !is_chain);
}

static void print_node(Text *out, const Spec *spec, FormulaNode node, Pieces *pieces) {
    if (node.op == OP_ATOM)
        print_atom(out, &spec->vocabulary, node.variable, node.value);
    else if (operator_arity(node.op) == 0)
        text_add(out, operator_spelling(node.op));
    else if (operator_arity(node.op) == 1)
        print_unary(out, spec, node, pieces);
    else
        push_binary(&spec->formulas, node, pieces);
}

void print_formula_within(Text *out, const Spec *spec, Formula formula, size_t max_bytes) {
    size_t start = out->length;
    Pieces pieces = {0};
    VEC_PUSH(pieces, (Piece){.formula = formula});
    while (pieces.count > 0) {
        Piece piece = pieces.items[--pieces.count];
        if (piece.text) {
            text_add(out, piece.text);
        } else if (out->length - start < max_bytes) {
            print_node(out, spec, formula_node(&spec->formulas, piece.formula), &pieces);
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

void print_trace(Text *out, const Vocabulary *vocabulary, const Trace *trace) {
    size_t count = vocabulary->variables.count;
    for (size_t step = 0; step < trace->length; step++) {
        text_add(out, step ? ";" : "");
        size_t start = out->length;
        for (uint32_t variable = 0; variable < count; variable++) {
            uint32_t value = trace->values[step * count + variable];
            if (variable_is_boolean(&vocabulary->variables.items[variable]) && !value)
                continue;
            text_add(out, out->length > start ? "," : "");
            print_symbol(out, vocabulary, variable, value, "=");
        }
        text_add(out, out->length > start ? "" : "-");
    }
}
