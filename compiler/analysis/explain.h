/* What can be said of a spec, within a fixed amount of work. */
#ifndef ANALYSIS_EXPLAIN_H
#define ANALYSIS_EXPLAIN_H

#include "analysis/prover.h"

typedef struct {
    uint32_t rule;
    RuleSet by; /* empty if the rule always holds */
} Implication;

typedef struct {
    Limits limits; /* of the product */
    bool has_product;
    Dfa product;
    Error no_product; /* why not */

    Answer satisfiable;
    Trace accepted, rejected;  /* shortest; empty if there is none, or none is known */
    bool accepted_may_be_long; /* it is not known to be a shortest */
    RuleSet conflict;          /* of an unsatisfiable spec */
    bool conflict_is_minimal;

    /* Of a spec that may be satisfiable. Without the product, more may be irrelevant. */
    bool *irrelevant_variables;
    bool *irrelevant_values; /* by column: an open variable's values that are like its last */
    bool *dead;              /* by column: in no accepted trace */
    VEC(Implication) implied;
    size_t undecided_symbols, undecided_rules; /* may be dead, or implied */
} Explanation;

/* `effort` multiplies the work allowed. Fails only if a rule by itself is past the limits. The
 * caller frees the explanation even then. */
bool explain_spec(Spec *spec, Limits limits, uint32_t effort, Explanation *explanation,
                  Error *error);
void explanation_free(Explanation *explanation);

#endif
