/* A spec: variables, and named rules over them. It holds when all its rules do. */
#ifndef LOGIC_SPEC_H
#define LOGIC_SPEC_H

#include "logic/formula.h"
#include "logic/vocabulary.h"

typedef struct {
    const char *name; /* never NULL: an unnamed rule gets its template's text, or "rule_3" */
    Formula formula;
    uint32_t line;
} Rule;

/* Zero is empty. */
typedef struct {
    const char *path; /* for messages */
    const char *text; /* as the user wrote it */
    Vocabulary vocabulary;
    bool open_world; /* the last value of variable 0 stands for every name that it lacks */
    FormulaPool formulas;
    VEC(Rule) rules;
    Arena arena; /* owns every string above */
} Spec;

void spec_free(Spec *spec);

#endif
