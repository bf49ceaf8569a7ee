/* The arithmetic of terms. Every operation is total: where mathematics or 64 bits give no answer,
 * the result is "no value", which spreads through arithmetic and of which no comparison holds. */
#ifndef LOGIC_NUMBER_H
#define LOGIC_NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { TYPE_INTEGER, TYPE_REAL, TYPE_TRUTH } NumberType;

/* A truth is the integer 0 or 1. A real with no value is a NaN. */
typedef union {
    int64_t integer;
    double real;
} Number;

#define NO_INTEGER INT64_MIN

typedef enum {
    /* No operand. */
    EXPR_CONSTANT,
    EXPR_SIGNAL,   /* an input, by its index */
    EXPR_VARIABLE, /* the integer that a finite variable's value stands for */
    /* One operand. */
    EXPR_TO_REAL,
    EXPR_NEGATE,
    EXPR_ABS,
    EXPR_SQRT,
    EXPR_SIN,
    EXPR_COS,
    EXPR_EXP,
    /* Two operands of one type. */
    EXPR_PREV, /* the left one a step ago; at the first step, the right one */
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,    /* integers round towards zero */
    EXPR_REMAINDER, /* has the sign of the left one */
    EXPR_MIN,
    EXPR_MAX,
    /* The same, giving a truth. */
    EXPR_LESS,
    EXPR_AT_MOST,
    EXPR_GREATER,
    EXPR_AT_LEAST,
    EXPR_EQUAL,
    EXPR_UNEQUAL,
} ExprOp;

static inline int expr_arity(ExprOp op) {
    return op >= EXPR_PREV ? 2 : op >= EXPR_TO_REAL ? 1 : 0;
}

static inline bool expr_compares(ExprOp op) {
    return op >= EXPR_LESS;
}

static inline bool number_is_missing(NumberType type, Number number) {
    return type == TYPE_REAL ? isnan(number.real) : number.integer == NO_INTEGER;
}

/* `op` on operands of this type; not for EXPR_PREV. With one operand, `b` is ignored. */
Number number_apply(ExprOp op, NumberType operands, Number a, Number b);

#endif
