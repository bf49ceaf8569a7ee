#include "logic/number.h"

#include <stdlib.h>

static int64_t integer_result(ExprOp op, int64_t a, int64_t b) {
    int64_t result;
    if (a == NO_INTEGER || (expr_arity(op) == 2 && b == NO_INTEGER))
        return NO_INTEGER;
    switch (op) {
    case EXPR_NEGATE:
        return -a;
    case EXPR_ABS:
        return a < 0 ? -a : a;
    case EXPR_ADD:
        return __builtin_add_overflow(a, b, &result) ? NO_INTEGER : result;
    case EXPR_SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? NO_INTEGER : result;
    case EXPR_MULTIPLY:
        return __builtin_mul_overflow(a, b, &result) ? NO_INTEGER : result;
    case EXPR_DIVIDE:
        return b ? a / b : NO_INTEGER;
    case EXPR_REMAINDER:
        return b ? a % b : NO_INTEGER;
    case EXPR_MIN:
        return a < b ? a : b;
    case EXPR_MAX:
        return a > b ? a : b;
    default:
        abort();
    }
}

static double real_result(ExprOp op, double a, double b) {
    switch (op) {
    case EXPR_NEGATE:
        return -a;
    case EXPR_ABS:
        return fabs(a);
    case EXPR_SQRT:
        return sqrt(a);
    case EXPR_SIN:
        return sin(a);
    case EXPR_COS:
        return cos(a);
    case EXPR_EXP:
        return exp(a);
    case EXPR_ADD:
        return a + b;
    case EXPR_SUBTRACT:
        return a - b;
    case EXPR_MULTIPLY:
        return a * b;
    case EXPR_DIVIDE:
        return b != 0 ? a / b : NAN;
    case EXPR_REMAINDER:
        return fmod(a, b);
    case EXPR_MIN:
        return a < b || isnan(a) ? a : b;
    case EXPR_MAX:
        return a > b || isnan(a) ? a : b;
    default:
        abort();
    }
}

static bool in_relation(ExprOp op, bool less, bool equal, bool greater) {
    return (less && (op == EXPR_LESS || op == EXPR_AT_MOST || op == EXPR_UNEQUAL)) ||
           (equal && (op == EXPR_EQUAL || op == EXPR_AT_MOST || op == EXPR_AT_LEAST)) ||
           (greater && (op == EXPR_GREATER || op == EXPR_AT_LEAST || op == EXPR_UNEQUAL));
}

static bool compare(ExprOp op, NumberType type, Number a, Number b) {
    if (number_is_missing(type, a) || number_is_missing(type, b))
        return false;
    if (type == TYPE_REAL)
        return in_relation(op, a.real < b.real, a.real == b.real, b.real < a.real);
    return in_relation(op, a.integer < b.integer, a.integer == b.integer, b.integer < a.integer);
}

Number number_apply(ExprOp op, NumberType operands, Number a, Number b) {
    if (expr_compares(op))
        return (Number){.integer = compare(op, operands, a, b)};
    if (op == EXPR_TO_REAL)
        return (Number){.real = a.integer == NO_INTEGER ? NAN : (double)a.integer};
    if (operands == TYPE_REAL)
        return (Number){.real = real_result(op, a.real, b.real)};
    return (Number){.integer = integer_result(op, a.integer, b.integer)};
}
