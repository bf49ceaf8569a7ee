#include "emit/expr_c.h"

#include "emit/template.h"

#include <stdio.h>
#include <string.h>

/* In the order of their paragraphs in templates/expr/helpers.c. */
static const char *const HELPERS[] = {
    "int_negate",   "int_abs",        "int_add",       "int_subtract",
    "int_multiply", "int_divide",     "int_remainder", "int_min",
    "int_max",      "int_less",       "int_at_most",   "int_greater",
    "int_at_least", "int_equal",      "int_unequal",   "infinity",
    "nan",          "int_to_real",    "real_abs",      "real_multiply",
    "real_divide",  "real_remainder", "real_min",      "real_max",
    "real_equal",   "real_unequal",
};

static const uint64_t USES_LIBM = UINT64_C(1) << COUNT_OF(HELPERS);

static const char *const VERBS[] = {
    [EXPR_TO_REAL] = "to_real", [EXPR_NEGATE] = "negate",       [EXPR_ABS] = "abs",
    [EXPR_ADD] = "add",         [EXPR_SUBTRACT] = "subtract",   [EXPR_MULTIPLY] = "multiply",
    [EXPR_DIVIDE] = "divide",   [EXPR_REMAINDER] = "remainder", [EXPR_MIN] = "min",
    [EXPR_MAX] = "max",         [EXPR_LESS] = "less",           [EXPR_AT_MOST] = "at_most",
    [EXPR_GREATER] = "greater", [EXPR_AT_LEAST] = "at_least",   [EXPR_EQUAL] = "equal",
    [EXPR_UNEQUAL] = "unequal",
};

/* Its bit in ExprPrinter.helpers, or 0 if there is none of that name. */
static uint64_t helper_bit(const char *kind, const char *verb) {
    size_t length = strlen(kind);
    for (size_t i = 0; i < COUNT_OF(HELPERS); i++)
        if (strncmp(HELPERS[i], kind, length) == 0 && strcmp(HELPERS[i] + length, verb) == 0)
            return UINT64_C(1) << i;
    return 0;
}

static void print_helper(Text *out, ExprPrinter *printer, const char *kind, const char *verb) {
    printer->helpers |= helper_bit(kind, verb);
    text_format(out, "%s_%s%s", printer->prefix, kind, verb);
}

static void print_constant(Text *out, ExprPrinter *printer, ExprNode node) {
    bool real = node.type == TYPE_REAL;
    if (real && !isfinite(node.constant.real)) {
        text_add(out, node.constant.real < 0 ? "(-" : "(");
        print_helper(out, printer, "", isnan(node.constant.real) ? "nan" : "infinity");
        text_add(out, "())");
    } else if (number_is_missing(node.type, node.constant)) {
        text_add(out, "INT64_MIN");
    } else {
        bool negative = real ? signbit(node.constant.real) : node.constant.integer < 0;
        text_add(out, negative ? "(" : "");
        print_number(out, node.type, node.constant);
        text_add(out, negative ? ")" : "");
    }
}

static void print_input(Text *out, ExprPrinter *printer, Expr expr) {
    bool real = expr_node(printer->pool, expr).type == TYPE_REAL;
    text_add(out, real ? "(double)" : "(int64_t)");
    printer->input(out, expr, printer->context);
}

static void print_arguments(Text *out, ExprPrinter *printer, ExprNode node, const char *between) {
    text_add(out, "(");
    expr_print_c(out, printer, node.left);
    if (expr_arity(node.op) == 2) {
        text_add(out, between);
        expr_print_c(out, printer, node.right);
    }
    text_add(out, ")");
}

static void print_operator(Text *out, ExprPrinter *printer, ExprNode node) {
    if (expr_arity(node.op) == 1) {
        text_add(out, node.op == EXPR_NEGATE ? "(-" : "((double)");
        expr_print_c(out, printer, node.left);
        text_add(out, ")");
        return;
    }
    char between[sizeof " <= "];
    snprintf(between, sizeof between, " %s ",
             node.op == EXPR_EQUAL ? "==" : expr_spelling(node.op));
    print_arguments(out, printer, node, between);
}

/* Whether C's own operator is right for these integers. Compilers warn of a comparison that they
 * can decide, so only those of a signal with a small constant are written plainly. */
static bool is_plain_for_integers(const ExprPool *pool, ExprNode node) {
    ExprNode left = expr_node(pool, node.left), right = expr_node(pool, node.right);
    if (expr_compares(node.op))
        return left.op == EXPR_SIGNAL && left.bits == INT32_BITS && right.op == EXPR_CONSTANT &&
               right.bits < left.bits;
    if (node.op == EXPR_ABS || node.op == EXPR_MIN || node.op == EXPR_MAX)
        return false;
    return (node.op == EXPR_TO_REAL ? left.bits : node.bits) != ANY_BITS;
}

static void print_operation(Text *out, ExprPrinter *printer, ExprNode node) {
    bool real = expr_node(printer->pool, node.left).type == TYPE_REAL;
    const char *kind = real ? "real_" : "int_", *verb = VERBS[node.op];
    if (!verb) {
        printer->helpers |= USES_LIBM;
        text_add(out, expr_spelling(node.op));
        print_arguments(out, printer, node, ", ");
    } else if (real ? !helper_bit(kind, verb) : is_plain_for_integers(printer->pool, node)) {
        print_operator(out, printer, node);
    } else {
        print_helper(out, printer, kind, verb);
        print_arguments(out, printer, node, ", ");
    }
}

void expr_print_c(Text *out, ExprPrinter *printer, Expr expr) {
    ExprNode node = expr_node(printer->pool, expr);
    if (node.op == EXPR_CONSTANT) {
        print_constant(out, printer, node);
    } else if (expr_arity(node.op) == 0) {
        print_input(out, printer, expr);
    } else if (node.op == EXPR_PREV) {
        text_format(out, "((%s) ? ", printer->first);
        expr_print_c(out, printer, node.right);
        text_add(out, " : ");
        print_input(out, printer, expr);
        text_add(out, ")");
    } else {
        print_operation(out, printer, node);
    }
}

bool expr_c_needs_libm(const ExprPrinter *printer) {
    return printer->helpers & USES_LIBM;
}

void expr_print_c_helpers(Text *out, const ExprPrinter *printer) {
    uint64_t used = printer->helpers & ~USES_LIBM;
    if (used & (helper_bit("int_", "to_real") | helper_bit("real_", "divide") |
                helper_bit("real_", "remainder")))
        used |= helper_bit("", "nan");
    if (used & helper_bit("", "nan"))
        used |= helper_bit("", "infinity");
    text_add(out, used & helper_bit("", "infinity") ? "#include <float.h>\n" : "");
    text_add(out, expr_c_needs_libm(printer) ? "#include <math.h>\n" : "");
    text_add(out, "#include <stdint.h>\n");
    if (!used)
        return;
    text_add(out,
             "\n/* A term with no value is INT64_MIN or NaN, and no comparison holds of it. */");
    Text all = {0};
    template_fill(&all, "expr/helpers.c", (Hole[]){{"prefix", printer->prefix}, {0}});
    text_add(&all, "\n");
    for (const char *start = all.bytes; used; used >>= 1) {
        const char *end = strstr(start, "\n\n") + 1;
        if (used & 1)
            text_format(out, "\n%.*s", (int)(end - start), start);
        start = end + 1;
    }
    text_free(&all);
}
