/* Which tables of terms and atoms a knowledge base needs, and where each atom finds its truth. */
#ifndef EMIT_THEORY_PLAN_H
#define EMIT_THEORY_PLAN_H

#include "base/text.h"
#include "logic/knowledge.h"

typedef struct {
    uint32_t first, count;
    uint32_t strides[KB_MAX_VARIABLES];
} PlannedArgument;

/* As ltlfc_table. */
typedef struct {
    uint32_t symbol;
    bool trained, listed;
    uint32_t row;     /* of terms: the first in their domain */
    const char *name; /* of atoms: their member of ltlfc_atoms */
    const char *what; /* for a comment */
    uint32_t axis_count, axes[KB_MAX_VARIABLES];
    uint32_t axis_domains[KB_MAX_VARIABLES]; /* whose range an axis is, or KB_NONE */
    PlannedArgument arguments[KB_MAX_ARITY];
} PlannedTable;

/* An atom in a rule: its table, and a variable or constant for each of that table's axes. */
typedef struct {
    uint32_t table;
    KbTerm *coordinates;
} AtomPlace;

typedef struct {
    VEC(PlannedTable) list;
    Names keys; /* to find a table again by its shape */
} PlannedTables;

typedef struct {
    const KnowledgeBase *kb;
    PlannedTables terms, atoms;
    AtomPlace *places;                    /* by the atoms' numbers */
    uint32_t *fact_tables, *shown_tables; /* by predicate */
    double *row_counts;                   /* by domain */
    const char **stems, **counts;         /* by domain: a C name, and the constant for its range */
    Names members, globals;
    Arena arena;
} TheoryPlan;

void theory_plan(TheoryPlan *plan, const KnowledgeBase *kb);
void theory_plan_free(TheoryPlan *plan);

/* Roughly what the trainer will allocate, in floats: for its weights, and in all. */
double theory_weight_count(const KnowledgeBase *kb);
double theory_float_count(const TheoryPlan *plan);

/* The printers, in rules.c and data.c. Each appends a whole file. */
void theory_print_rules(Text *out, const TheoryPlan *plan, const char *banner);
void theory_print_atoms(Text *out, const TheoryPlan *plan, const char *banner);
void theory_print_main(Text *out, const TheoryPlan *plan, const char *banner, const char *name);

/* A float constant, and a one-line comment. */
const char *theory_float(Arena *arena, double value);
const char *theory_comment(Arena *arena, const char *text);

#endif
