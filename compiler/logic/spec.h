/* A spec: variables, and named rules over them. It holds when all its rules do. */
#ifndef LOGIC_SPEC_H
#define LOGIC_SPEC_H

#include "logic/formula.h"
#include "logic/nfa.h"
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

/* `let name = ...`. Formulas and terms hold what it names, not the name. */
typedef struct {
    const char *name;
    bool is_term;
    uint32_t meaning; /* an Expr or a Formula */
} Definition;

/* Zero is empty. */
typedef struct {
    const char *path; /* for messages */
    const char *text; /* as the user wrote it */
    Vocabulary vocabulary;
    FormulaPool formulas;
    VEC(Rule) rules;
    VEC(Definition) definitions;
    VEC(Nfa) nfas;
    bool at_last; /* each rule p but a match was read as G(last -> p) */
    Arena arena;  /* owns every string above */
} Spec;

/* Returns the formula that says that it accepts. */
Formula spec_add_nfa(Spec *spec, Nfa nfa);
void spec_free(Spec *spec);

#endif
