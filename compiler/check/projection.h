/* One rule's automaton, over only the variables and values that the rule names. A node of a diagram
 * has a word for each value of its variable, so over all of a model's activities every rule would
 * cost as much as the whole model. */
#ifndef CHECK_PROJECTION_H
#define CHECK_PROJECTION_H

#include "translate/translate.h"

/* Zero is empty. Points into itself: do not copy one. */
typedef struct {
    Dfa dfa;
    /* The rule's atoms, by variable and value. Empty if it has other leaves, which may tell any
     * values apart; the automaton is then over the spec's own variables. */
    VEC(Formula) atoms;
    bool is_whole;
    const FormulaPool *pool;
    Vocabulary vocabulary;     /* value 0 is "none of those named" */
    VEC(uint32_t) first_atoms; /* by variable, and one more */
} Projection;

/* No atom may name the last value of a `oneof`, which stands for any other. */
bool project_rule(const Spec *spec, const Rule *rule, Limits limits, Projection *projection,
                  Error *error);
/* The automaton of G(marked -> obligation), where the caller says which steps are marked. False,
 * too, if the obligation has leaves that are not atoms. */
bool project_obligation(const Spec *spec, Formula obligation, Limits limits,
                        Projection *projection);

/* `step` has a value for each of the spec's variables. */
uint32_t projection_step(const Projection *projection, uint32_t state, const uint32_t *step,
                         bool marked);
void projection_free(Projection *projection);

#endif
