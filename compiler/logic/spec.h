/* A spec: variables, and named rules over them. It holds when all its rules do. */
#ifndef LOGIC_SPEC_H
#define LOGIC_SPEC_H

#include "logic/formula.h"
#include "logic/vocabulary.h"

/* The arguments of a Declare template whose occurrence obliges the trace to something. */
typedef struct {
    uint32_t count;
    Formula formulas[2];
} Activations;

typedef struct {
    const char *name; /* never NULL: an unnamed rule gets its template's text, or "rule_3" */
    Formula formula;
    uint32_t line;
    Activations activations; /* none unless the whole rule is one template */
} Rule;

/* Zero is empty. */
typedef struct {
    const char *path; /* for messages */
    const char *text; /* as the user wrote it */
    Vocabulary vocabulary;
    FormulaPool formulas;
    VEC(Rule) rules;
    Arena arena; /* owns every string above */
} Spec;

void spec_free(Spec *spec);

#endif
