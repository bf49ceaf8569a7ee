/* Terms and comparisons as C99 expressions that agree with number_apply, and whose behaviour is
 * defined for every input. Integers are int64_t, reals are double, and truths are 0 or 1. */
#ifndef EMIT_EXPR_C_H
#define EMIT_EXPR_C_H

#include "logic/expr.h"

typedef struct {
    const ExprPool *pool;
    const char *prefix; /* of the helper functions: "door" gives door_int_add */
    /* Writes a primary or postfix expression, of any arithmetic type, for an EXPR_SIGNAL or
     * EXPR_VARIABLE; and for an EXPR_PREV, the place where its left operand was kept a step ago. */
    void (*input)(Text *out, Expr expr, void *context);
    void *context;
    const char *first; /* true at the first step; needed only for EXPR_PREV */
    uint64_t helpers;  /* those called so far; start with 0 */
} ExprPrinter;

/* Bracketed, so that it can stand as an operand. */
void expr_print_c(Text *out, ExprPrinter *printer, Expr expr);
/* The #includes and static functions that the expressions printed so far need, to stand above
 * them. */
void expr_print_c_helpers(Text *out, const ExprPrinter *printer);
/* Whether those need <math.h> and -lm: only sqrt, sin, cos and exp do. */
bool expr_c_needs_libm(const ExprPrinter *printer);

#endif
