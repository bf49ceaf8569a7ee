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
    OP_ATOM,    /* variable = value; a Boolean's atom has the value 1 */
    OP_COMPARE, /* the comparison `expr` holds */
    OP_MATCHES, /* the spec's `nfa` accepts the trace; only ever a whole rule */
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
    /* One operand and a window. X[n] is F[n..n], WX[n] is G[n..n], Y[n] is O[n..n], and so on. */
    OP_EVENTUALLY_WITHIN, /* one of those steps exists and satisfies the operand */
    OP_ALWAYS_WITHIN,     /* all of those steps that exist do */
    OP_ONCE_WITHIN,
    OP_HISTORICALLY_WITHIN,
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
    /* Two operands and a window: the right one holds at a step in it, and the left one from now
     * until just short of that step. */
    OP_UNTIL_WITHIN,
    OP_SINCE_WITHIN,
} Operator;

typedef uint32_t Formula;

/* The `to` of a window with no upper end. */
#define UNBOUNDED UINT64_MAX
#define NO_VARIABLE UINT32_MAX

/* Fields that the operator does not use are 0. */
typedef struct {
    Operator op;
    Formula left, right;
    bool timed; /* the window is in the clock's unit, not in steps */
    union {
        struct {
            uint64_t from, to; /* both ends count */
        };
        struct {
            /* A comparison reads either signals, and this derived variable decides it, or `oneof`
             * variables at one step, and this is NO_VARIABLE. */
            uint32_t variable;
            union {
                uint32_t value, expr, nfa;
            };
            uint64_t unused;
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

static inline bool operator_has_window(Operator op) {
    return (op >= OP_EVENTUALLY_WITHIN && op <= OP_HISTORICALLY_WITHIN) || op >= OP_UNTIL_WITHIN;
}

static inline bool operator_looks_back(Operator op) {
    return (op >= OP_YESTERDAY && op <= OP_HISTORICALLY) || op == OP_ONCE_WITHIN ||
           op == OP_HISTORICALLY_WITHIN || op == OP_SINCE || op == OP_SINCE_WITHIN;
}

static inline bool operator_looks_ahead(Operator op) {
    return (op >= OP_NEXT && op <= OP_ALWAYS) || op == OP_EVENTUALLY_WITHIN ||
           op == OP_ALWAYS_WITHIN || (op >= OP_UNTIL && op <= OP_STRONG_RELEASE) ||
           op == OP_UNTIL_WITHIN;
}

/* These speak of all the steps of some kind, and so hold when there are none. */
static inline bool operator_is_universal(Operator op) {
    return op == OP_WEAK_NEXT || op == OP_ALWAYS || op == OP_WEAK_YESTERDAY ||
           op == OP_HISTORICALLY || op == OP_ALWAYS_WITHIN || op == OP_HISTORICALLY_WITHIN ||
           op == OP_RELEASE || op == OP_WEAK_UNTIL;
}

static inline FormulaNode formula_node(const FormulaPool *pool, Formula formula) {
    return pool->nodes.items[formula];
}

Formula formula_intern(FormulaPool *pool, FormulaNode node);
Formula formula_constant(FormulaPool *pool, Operator op);
Formula formula_atom(FormulaPool *pool, uint32_t variable, uint32_t value);
Formula formula_unary(FormulaPool *pool, Operator op, Formula operand);
Formula formula_bounded(FormulaPool *pool, Operator op, uint64_t from, uint64_t to,
                        Formula operand);
Formula formula_binary(FormulaPool *pool, Operator op, Formula left, Formula right);
/* Interns a node of another pool; `copies` has the new handles of its operands. */
Formula formula_copy(FormulaPool *pool, FormulaNode node, const Formula *copies);
void formula_pool_free(FormulaPool *pool);

#endif
