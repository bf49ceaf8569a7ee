/* Interned, typed terms and comparisons, for any of the languages. As with formulas, equal ones
 * have equal handles, and an operand's handle is smaller than its parent's. */
#ifndef LOGIC_EXPR_H
#define LOGIC_EXPR_H

#include "base/intern.h"
#include "base/memory.h"
#include "base/text.h"
#include "logic/number.h"

/* Parsers refuse a term past these, so passes may recurse and printers may write it as a tree. */
enum { MAX_EXPR_DEPTH = 200, MAX_EXPR_SIZE = 20000 };

/* The `bits` of an integer that may be of any size, or have no value. */
enum { ANY_BITS = 64 };
enum { INT32_BITS = 31 };

/* What an expression reads, itself or through its operands. */
enum { READS_SIGNAL = 1, READS_VARIABLE = 2, READS_PAST = 4 };

typedef uint32_t Expr;

/* Fields that the operator does not use are 0. */
typedef struct {
    ExprOp op;
    NumberType type; /* of the result */
    Expr left, right;
    uint32_t index; /* of a signal or a variable */
    Number constant;

    uint32_t reads;
    uint32_t bits;        /* an integer's magnitude is at most 2 to this power */
    uint32_t depth, size; /* as a tree; the size stops growing past its limit */
} ExprNode;

/* Zero is empty. */
typedef struct {
    VEC(ExprNode) nodes;
    InternTable table;
} ExprPool;

static inline ExprNode expr_node(const ExprPool *pool, Expr expr) {
    return pool->nodes.items[expr];
}

/* The `bits` of a constant. */
uint32_t integer_bits(int64_t value);

Expr expr_constant(ExprPool *pool, NumberType type, Number value);
/* EXPR_SIGNAL or EXPR_VARIABLE. `bits` matters for an integer only. */
Expr expr_input(ExprPool *pool, ExprOp op, uint32_t index, NumberType type, uint32_t bits);
/* Operands are numbers, not truths. These make an integer real where it meets a real, sqrt, sin,
 * cos or exp, and fold constants. */
Expr expr_unary(ExprPool *pool, ExprOp op, Expr operand);
Expr expr_binary(ExprPool *pool, ExprOp op, Expr left, Expr right);
void expr_pool_free(ExprPool *pool);

static inline Expr expr_integer(ExprPool *pool, int64_t value) {
    return expr_constant(pool, TYPE_INTEGER, (Number){.integer = value});
}

static inline Expr expr_real(ExprPool *pool, double value) {
    return expr_constant(pool, TYPE_REAL, (Number){.real = value});
}

/* `marks` has a flag for each expression of the pool. Also marks all that the marked ones use. */
void exprs_mark_operands(const ExprPool *pool, bool *marks);

/* One step's inputs, by index. */
typedef struct {
    const Number *signals, *variables;
} ExprInputs;

/* Sets `now` to the value of every expression of the pool. `before` is what the previous step got,
 * or NULL at the first step. */
void exprs_evaluate(const ExprPool *pool, ExprInputs inputs, const Number *before, Number *now);

/* "+", "<=" or "abs". */
const char *expr_spelling(ExprOp op);
/* abs, sqrt, sin, cos, exp, prev, min or max. */
bool expr_function_named(const char *name, ExprOp *op);
/* The shortest text that reads back as the number: "3", "3.0", "0.1", "nan". */
void print_number(Text *out, NumberType type, Number number);

#endif
