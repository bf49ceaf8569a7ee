/* Terms, comparisons and signals' values, as a spec writes them. */
#include "base/decimal.h"
#include "logic/print.h"

#include <string.h>

typedef enum { LEVEL_COMPARISON, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_TIGHT } Level;

static Level level_of(ExprOp op) {
    if (expr_compares(op))
        return LEVEL_COMPARISON;
    if (op == EXPR_ADD || op == EXPR_SUBTRACT)
        return LEVEL_SUM;
    return op >= EXPR_MULTIPLY && op <= EXPR_REMAINDER ? LEVEL_PRODUCT : LEVEL_TIGHT;
}

void print_signal_value(Text *out, const Signal *signal, Number value) {
    size_t start = out->length;
    if (signal->kind == SIGNAL_FLOAT && isfinite(value.real))
        text_add_float(out, (float)value.real);
    else
        print_number(out, signal_type(signal), value);
    if (out->length - start > 2 && strcmp(out->bytes + out->length - 2, ".0") == 0)
        out->bytes[out->length -= 2] = '\0';
}

/* No literal has no value, or is infinite. */
static void print_constant(Text *out, ExprNode node) {
    if (number_is_missing(node.type, node.constant))
        text_add(out, node.type == TYPE_REAL ? "(0.0 / 0.0)" : "(0 / 0)");
    else if (node.type == TYPE_REAL && isinf(node.constant.real))
        text_add(out, node.constant.real > 0 ? "(1e308 * 10)" : "(-1e308 * 10)");
    else
        print_number(out, node.type, node.constant);
}

static void print_at_level(Text *out, const Vocabulary *vocabulary, Expr expr, Level least);

/* A signal makes its neighbour real, so a constant beside one is written as the signal's value. */
static void print_side(Text *out, const Vocabulary *vocabulary, Expr side, Expr other,
                       bool compared, Level least) {
    ExprNode node = expr_node(&vocabulary->exprs, side),
             near = expr_node(&vocabulary->exprs, other);
    if (node.op == EXPR_CONSTANT && near.op == EXPR_SIGNAL && node.type == TYPE_REAL &&
        isfinite(node.constant.real) && node.constant.integer != INT64_MIN) { /* nor is it -0 */
        Signal signal = vocabulary->signals.items[near.index];
        bool rounded = compared && (double)(float)node.constant.real == node.constant.real;
        signal.kind = rounded ? signal.kind : SIGNAL_DOUBLE;
        print_signal_value(out, &signal, node.constant);
    } else {
        print_at_level(out, vocabulary, side, least);
    }
}

/* Unbracketed, `2 * x = 4` and `x = 2 * y` could be about the value 2 of a `oneof`. */
static Level level_of_side(const ExprPool *exprs, ExprNode comparison, Expr side) {
    ExprNode node = expr_node(exprs, side);
    bool doubtful = comparison.op >= EXPR_EQUAL && comparison.reads & READS_VARIABLE &&
                    (node.op == EXPR_ADD || node.op == EXPR_MULTIPLY) &&
                    expr_node(exprs, node.left).op == EXPR_CONSTANT;
    return doubtful ? LEVEL_TIGHT : LEVEL_SUM;
}

static void print_infix(Text *out, const Vocabulary *vocabulary, ExprNode node) {
    const ExprPool *exprs = &vocabulary->exprs;
    bool compared = expr_compares(node.op);
    Level level = level_of(node.op);
    print_side(out, vocabulary, node.left, node.right, compared,
               compared ? level_of_side(exprs, node, node.left) : level);
    text_format(out, " %s ", expr_spelling(node.op));
    bool is_like_atom = node.op >= EXPR_EQUAL && expr_node(exprs, node.left).op == EXPR_VARIABLE &&
                        expr_node(exprs, node.right).op == EXPR_CONSTANT;
    text_add(out, is_like_atom ? "(" : "");
    print_side(out, vocabulary, node.right, node.left, compared,
               compared ? level_of_side(exprs, node, node.right) : level + 1);
    text_add(out, is_like_atom ? ")" : "");
}

static void print_at_level(Text *out, const Vocabulary *vocabulary, Expr expr, Level least) {
    ExprNode node = expr_node(&vocabulary->exprs, expr);
    if (node.op == EXPR_CONSTANT) {
        print_constant(out, node);
    } else if (node.op == EXPR_SIGNAL) {
        print_name(out, vocabulary->signals.items[node.index].name);
    } else if (node.op == EXPR_VARIABLE) {
        print_name(out, vocabulary->variables.items[node.index].name);
    } else if (node.op == EXPR_TO_REAL || node.op == EXPR_NEGATE) {
        text_add(out, expr_spelling(node.op));
        print_at_level(out, vocabulary, node.left, node.op == EXPR_NEGATE ? LEVEL_TIGHT : least);
    } else if (level_of(node.op) == LEVEL_TIGHT) {
        text_format(out, "%s(", expr_spelling(node.op));
        for (int k = 0; k < expr_arity(node.op); k++) {
            text_add(out, k ? ", " : "");
            print_at_level(out, vocabulary, k ? node.right : node.left, LEVEL_SUM);
        }
        text_add(out, ")");
    } else {
        text_add(out, level_of(node.op) < least ? "(" : "");
        print_infix(out, vocabulary, node);
        text_add(out, level_of(node.op) < least ? ")" : "");
    }
}

void print_expr(Text *out, const Vocabulary *vocabulary, Expr expr) {
    print_at_level(out, vocabulary, expr, LEVEL_COMPARISON);
}
