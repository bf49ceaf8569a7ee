/* What the printers of one theory's trainer share. */
#ifndef EMIT_THEORY_PLAN_H
#define EMIT_THEORY_PLAN_H

#include "base/tuples.h"
#include "logic/knowledge.h"

typedef struct {
    const KnowledgeBase *kb;
    const char **atom_names;        /* by predicate: the C function that finds an atom */
    Tuples term_tables;             /* a function and a height each; they follow the unfoldings */
    size_t list_count, index_count; /* known once the rules are printed */
    Names globals;
    Arena arena;
} TheoryPlan;

void theory_plan(TheoryPlan *plan, const KnowledgeBase *kb);
void theory_plan_free(TheoryPlan *plan);

/* The number of the table for a function's applications at this height. */
uint32_t theory_term_table(TheoryPlan *plan, uint32_t function, uint32_t height);

/* Roughly what the trainer will allocate, in floats: for its weights, and in all. Rows and widths
 * that only the data will show are left out. */
double theory_weight_count(const KnowledgeBase *kb);
double theory_float_count(const KnowledgeBase *kb);

/* A float constant, a one-line comment, and a number with a comment that names it. */
const char *theory_float(Arena *arena, double value);
const char *theory_comment(Arena *arena, const char *text);
const char *theory_numbered(Arena *arena, uint32_t number, const char *name);
void theory_add_float(Text *out, double value);

#endif
