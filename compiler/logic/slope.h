/* Derivatives of arithmetic, as more arithmetic. */
#ifndef LOGIC_SLOPE_H
#define LOGIC_SLOPE_H

#include "logic/expr.h"

/* The slope of `expr` by the real EXPR_SIGNAL with this index. Integers are steps, with a slope of
 * 0. It has no value at a corner of abs, min or max. Not for EXPR_PREV. */
Expr expr_slope(ExprPool *pool, Expr expr, uint32_t signal);

#endif
