/* How well one batch satisfies the facts and rules, and the gradient of that. */
#ifndef THEORY_LOSS_H
#define THEORY_LOSS_H

#include "theory/batches.h"

#include <math.h>

/* A fact or a rule: one term of the loss. */
typedef struct {
    float low, high;
    const ltlfc_rule *rule; /* or else a fact, with its atom */
    ltlfc_aggregate result; /* a rule's, from the last pass */
    uint32_t predicate;
    const Fact *fact;
    ltlfc_atom *atom;
} Goal;

/* Zero is empty. */
typedef struct {
    World *world;
    const TheoryKernels *kernels;
    VEC(Goal) goals;
    VEC(float) satisfactions, slopes; /* of the goals */
    Rows facts;                       /* scratch */
} Loss;

/* Selects a step's batch, and prepares the world for it. With `queries`, they can be run too. */
bool loss_collect(Loss *loss, Batches *batches, uint64_t step, bool queries, Error *error);
void loss_free(Loss *loss);

/* Gives the satisfaction. */
float loss_forward(Loss *loss);
/* After a forward pass, sets the weights' gradient to that of the loss: one minus the
 * satisfaction, plus `penalty` times the sum of the weights' squares over the number of goals. */
void loss_backward(Loss *loss, float penalty);

/* The paper's loss: how far a truth lies from an interval. */
static inline float interval_loss(float truth, float low, float high) {
    return truth < low ? low - truth : truth > high ? truth - high : isnan(truth) ? truth : 0;
}

#endif
