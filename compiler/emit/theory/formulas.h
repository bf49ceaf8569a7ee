/* The formulas inside a rule's loops, as C conditions and as circuits. */
#ifndef EMIT_THEORY_FORMULAS_H
#define EMIT_THEORY_FORMULAS_H

#include "emit/circuit/circuit.h"
#include "emit/theory/plan.h"

/* A quantifier, or a whole rule that does not start with one, as a C function. */
typedef struct {
    const KbFormula *formula;
    const char *name;
    const char *parameters, *arguments; /* for the outer variables that it reads */
    bool learns;                        /* it has a backward function */
} Function;

typedef struct {
    const TheoryPlan *plan;
    Text *out;
    const KbRule *rule;
    const char *rule_name;
    VEC(Function) functions; /* of this rule, so far */
    Names globals, locals;   /* C names */
    Names variables;         /* users' names, numbered as in `spellings` */
    VEC(const char *) spellings;
    Arena arena;
} Printer;

/* Where a circuit's input sends its gradient: an atom, or an inner quantifier. */
typedef struct {
    Wire wire;
    const char *name;
    const Function *inner;
} Leaf;

typedef struct {
    Circuit circuit;
    VEC(Leaf) leaves;
} Body;

static inline bool is_quantifier(const KbFormula *formula) {
    return formula->kind == KB_FORALL || formula->kind == KB_EXISTS;
}

/* The C name of the loop that a variable follows. */
const char *rule_variable(Printer *p, const KbVariable *variable);
/* The function that has been printed for a part of this rule. */
const Function *rule_function(const Printer *p, const KbFormula *formula);
/* A formula as a C condition, in which what has a degree holds above one half. */
void rule_add_condition(Printer *p, Text *out, const KbFormula *f);
/* A formula's truth, down to its atoms and inner quantifiers. */
Wire rule_lower(Printer *p, Body *body, const KbFormula *formula);

#endif
