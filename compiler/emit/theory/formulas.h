/* The formulas inside a rule's loops: as C conditions, as circuits, and as the atoms they need. */
#ifndef EMIT_THEORY_FORMULAS_H
#define EMIT_THEORY_FORMULAS_H

#include "emit/circuit/circuit.h"
#include "emit/expr_c.h"
#include "emit/theory/plan.h"

/* A quantifier, or a whole rule that does not start with one, as C functions. */
typedef struct {
    const KbFormula *formula;
    const char *name;
    bool learns;   /* it has a backward function */
    uint32_t list; /* of its instances, if it has listed loops */
    KbLoops key;   /* the outer loops on which that list depends */
} Function;

typedef struct {
    TheoryPlan *plan;
    Text *out;
    Text lists, indexes; /* the entries of those arrays */
    const KbRule *rule;
    const char *rule_name;
    VEC(Function) functions;                   /* of this rule, so far */
    const KbVariable *loops[KB_MAX_VARIABLES]; /* the leader of each that is open */
    KbLoops spelled;                           /* those that the code so far has named */
    bool direct;                               /* fixed atoms are computed where they stand */
    const KbSymbol *computed;                  /* the function whose arithmetic is being printed */
    ExprPrinter arithmetic;
    Names locals;    /* C names */
    Names variables; /* users' names, numbered as in `spellings` */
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

/* The printer must not move after this. */
void rule_printer_init(Printer *p, TheoryPlan *plan, Text *out);
void rule_printer_free(Printer *p);

/* The C name of the loop that a variable follows. */
const char *rule_variable(Printer *p, const KbVariable *variable);
/* Each open loop of the set, after `before`: ", x, y" or ", uint32_t x, uint32_t y". */
const char *rule_loops(Printer *p, KbLoops loops, const char *before);
/* Those loops' rows as an array. */
const char *rule_tuple(Printer *p, KbLoops loops);
const char *rule_domain(Printer *p, uint32_t domain);
const char *rule_row(Printer *p, const KbTerm *term);
const char *rule_arithmetic(Printer *p, Expr expr);
/* The function that has been printed for a part of this rule. */
const Function *rule_function(const Printer *p, const KbFormula *formula);

/* One of a quantifier's conditions, in C. What has a degree holds above one half. */
const char *rule_condition(Printer *p, const KbFormula *condition);
/* Statements that ask for all that the formula reads, less those already in `printed`. */
void rule_print_needs(Printer *p, Text *out, int depth, const KbFormula *formula, Names *printed);
/* A formula's truth, down to its atoms and inner quantifiers. */
Wire rule_lower(Printer *p, Body *body, const KbFormula *formula);

#endif
