/* A theory with values for its constants, functions and predicates, and so a truth for each atom,
 * fact and rule. */
#ifndef THEORY_GROUNDING_H
#define THEORY_GROUNDING_H

#include "theory/table.h"

/* A domain's rows, padded. */
typedef struct {
    size_t stride;
    float *vectors;
    float *gradients; /* NULL if no row depends on anything learned */
} Space;

/* A fact or a rule: one term of the loss. */
typedef struct {
    float low, high;
    const ltlfc_rule *rule; /* or else a fact, with its atom */
    const float *truth;
    float *gradient;
    ltlfc_aggregate result; /* a rule's, from the last pass */
} Goal;

typedef struct {
    const ltlfc_theory *theory;
    Weights weights;
    Space *spaces;
    size_t table_count;
    Table *tables, *atom_tables; /* the terms' come first */
    ltlfc_atoms *truth, *gradient;
    size_t goal_count;
    Goal *goals;
    float *satisfactions, *slopes; /* of the goals */
    bool evaluated;                /* the tables that never change are filled in */
    Pool pool;
} Grounding;

/* The weights start at zero. Release the grounding either way, and do not move it. */
bool grounding_init(Grounding *grounding, const ltlfc_theory *theory, Error *error);
void theory_grounding_free(Grounding *grounding);

/* Gives the theory's satisfaction. With `everything`, also finds the atoms that only queries and
 * reports read. */
float grounding_forward(Grounding *grounding, bool everything);
/* After a forward pass, sets the weights' gradient to that of the loss: one minus the
 * satisfaction, plus `penalty` times the sum of the weights' squares over the number of goals. */
void grounding_backward(Grounding *grounding, float penalty);

/* Where the atom of one of a predicate's facts is in one of its whole or listed tables. */
size_t fact_cell(const Table *table, size_t fact);

/* The paper's loss: how far a truth lies from an interval. */
static inline float interval_loss(float truth, float low, float high) {
    return truth < low ? low - truth : truth > high ? truth - high : 0;
}

#endif
