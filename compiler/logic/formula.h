/* Interned formulas, exactly as written. Equal formulas have equal handles, and an operand's
 * handle is smaller than its parent's, so a pass over a formula is a loop and needs no stack. */
#ifndef LOGIC_FORMULA_H
#define LOGIC_FORMULA_H

#include "base/intern.h"
#include "base/memory.h"

#include <stdint.h>

typedef enum {
    /* No operand. */
    OP_FALSE,
    OP_TRUE,
    OP_FIRST,
    OP_LAST,
    OP_ATOM, /* variable = value; a Boolean's atom has the value 1 */
    /* One operand. */
    OP_NOT,
    OP_NEXT, /* strong: false at the last step */
    OP_WEAK_NEXT,
    OP_EVENTUALLY,
    OP_ALWAYS,
    OP_YESTERDAY, /* strong: false at the first step */
    OP_WEAK_YESTERDAY,
    OP_ONCE,
    OP_HISTORICALLY,
    /* One operand and the steps from..to ahead. X[n] is F[n..n], and WX[n] is G[n..n]. */
    OP_EVENTUALLY_WITHIN, /* one of those steps exists and satisfies the operand */
    OP_ALWAYS_WITHIN,     /* all of those steps that exist do */
    /* Two operands. */
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_IMPLIES,
    OP_IFF,
    OP_UNTIL,
    OP_RELEASE,
    OP_WEAK_UNTIL,
    OP_STRONG_RELEASE,
    OP_SINCE,
} Operator;

typedef uint32_t Formula;

/* Fields that the operator does not use are 0. */
typedef struct {
    Operator op;
    Formula left, right;
    union {
        struct {
            uint32_t variable, value;
        };
        struct {
            uint32_t from, to;
        };
    };
} FormulaNode;

/* Zero is empty. */
typedef struct {
    VEC(FormulaNode) nodes;
    InternTable table;
} FormulaPool;

static inline int operator_arity(Operator op) {
    return op >= OP_AND ? 2 : op >= OP_NOT ? 1 : 0;
}

static inline FormulaNode formula_node(const FormulaPool *pool, Formula formula) {
    return pool->nodes.items[formula];
}

Formula formula_intern(FormulaPool *pool, FormulaNode node);
Formula formula_constant(FormulaPool *pool, Operator op);
Formula formula_atom(FormulaPool *pool, uint32_t variable, uint32_t value);
Formula formula_unary(FormulaPool *pool, Operator op, Formula operand);
Formula formula_bounded(FormulaPool *pool, Operator op, uint32_t from, uint32_t to,
                        Formula operand);
Formula formula_binary(FormulaPool *pool, Operator op, Formula left, Formula right);
/* Interns a node of another pool; `copies` has the new handles of its operands. */
Formula formula_copy(FormulaPool *pool, FormulaNode node, const Formula *copies);
void formula_pool_free(FormulaPool *pool);

#endif
