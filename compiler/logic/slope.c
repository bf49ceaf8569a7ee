#include "logic/slope.h"

static bool is_zero(const ExprPool *pool, Expr expr) {
    ExprNode node = expr_node(pool, expr);
    return node.op == EXPR_CONSTANT && node.constant.integer == 0;
}

/* A zero slope stays zero beside a factor with no value. */
static Expr times(ExprPool *pool, Expr slope, Expr factor) {
    return is_zero(pool, slope) ? slope : expr_binary(pool, EXPR_MULTIPLY, slope, factor);
}

static Expr plus(ExprPool *pool, Expr a, Expr b) {
    return is_zero(pool, a) ? b : is_zero(pool, b) ? a : expr_binary(pool, EXPR_ADD, a, b);
}

static Expr ratio(ExprPool *pool, Expr a, Expr b) {
    return expr_binary(pool, EXPR_DIVIDE, a, b);
}

static Expr negated(ExprPool *pool, Expr expr) {
    return expr_unary(pool, EXPR_NEGATE, expr);
}

static Expr sign(ExprPool *pool, Expr expr) {
    return ratio(pool, expr, expr_unary(pool, EXPR_ABS, expr));
}

/* 1 where a > b, and 0 where a < b. */
static Expr exceeds(ExprPool *pool, Expr a, Expr b) {
    Expr side = sign(pool, expr_binary(pool, EXPR_SUBTRACT, a, b));
    return ratio(pool, plus(pool, side, expr_real(pool, 1)), expr_real(pool, 2));
}

/* The slope of an operation by its left operand, or its only one. */
static Expr by_left(ExprPool *pool, Expr expr, ExprNode node) {
    switch (node.op) {
    case EXPR_NEGATE:
        return expr_real(pool, -1);
    case EXPR_ABS:
        return sign(pool, node.left);
    case EXPR_SQRT:
        return ratio(pool, expr_real(pool, 0.5), expr);
    case EXPR_SIN:
        return expr_unary(pool, EXPR_COS, node.left);
    case EXPR_COS:
        return negated(pool, expr_unary(pool, EXPR_SIN, node.left));
    case EXPR_EXP:
        return expr;
    case EXPR_MULTIPLY:
        return node.right;
    case EXPR_DIVIDE:
        return ratio(pool, expr_real(pool, 1), node.right);
    case EXPR_MIN:
        return exceeds(pool, node.right, node.left);
    case EXPR_MAX:
        return exceeds(pool, node.left, node.right);
    default:
        return expr_real(pool, 1);
    }
}

static Expr by_right(ExprPool *pool, Expr expr, ExprNode node) {
    switch (node.op) {
    case EXPR_SUBTRACT:
        return expr_real(pool, -1);
    case EXPR_MULTIPLY:
        return node.left;
    case EXPR_DIVIDE:
        return negated(pool, ratio(pool, expr, node.right));
    case EXPR_REMAINDER:
        return ratio(pool, expr_binary(pool, EXPR_SUBTRACT, expr, node.left), node.right);
    case EXPR_MIN:
        return exceeds(pool, node.left, node.right);
    case EXPR_MAX:
        return exceeds(pool, node.right, node.left);
    default:
        return expr_real(pool, 1);
    }
}

Expr expr_slope(ExprPool *pool, Expr expr, uint32_t signal) {
    ExprNode node = expr_node(pool, expr);
    if (node.type != TYPE_REAL || expr_arity(node.op) == 0)
        return expr_real(pool,
                         node.type == TYPE_REAL && node.op == EXPR_SIGNAL && node.index == signal);
    Expr left = expr_slope(pool, node.left, signal);
    left = times(pool, left, by_left(pool, expr, node));
    if (expr_arity(node.op) == 1)
        return left;
    Expr right = expr_slope(pool, node.right, signal);
    return plus(pool, left, times(pool, right, by_right(pool, expr, node)));
}
