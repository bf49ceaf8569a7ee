/* What each subformula means for one step, as a Boolean function over the levels of closure.h:
 * a U b holds now if b does, or if a does and the trace goes on and a U b holds at the next step.
 *
 * What a past operator remembers is the value of a subformula one step ago. That may have hung on
 * the future, so it is a function of the obligations too: past and future nest freely. */
#ifndef TRANSLATE_UNFOLD_H
#define TRANSLATE_UNFOLD_H

#include "translate/closure.h"
#include "translate/functions.h"

/* Functions of the obligations of untils that bound a formula's value at the next step. */
typedef struct {
    Signed sufficient, necessary;
    Signed eventual[2]; /* necessary even for it, or its negation, to hold at any later step */
} Bounds;

typedef struct {
    Signed now;
    Signed next; /* if there is a next step */
    Bounds bounds;
    Diagram remembered; /* by a past operator, in the state being unfolded */
} Meaning;

typedef struct {
    uint32_t generation; /* of the memory that it holds for; 0 if it is unknown */
    Diagram result;
} Substitution;

typedef struct {
    Budget *budget;
    Closure closure;
    const Vocabulary *vocabulary;
    PairMap letters; /* the level of each of its variables */
    Functions functions;
    VEC(Meaning) meanings;           /* by part */
    VEC(Substitution) substitutions; /* by node index */
    uint32_t generation;
} Unfolding;

/* A state is a function without letters. These two return a function whose letters lead to states:
 * for the first step, and for the step after a state. */
Diagram unfold_start(Unfolding *unfolding, Terms *terms, const Order *order, Term root);
Diagram unfold_state(Unfolding *unfolding, Diagram state);

bool unfolded_state_accepts(const Unfolding *unfolding, Diagram state);
void unfolding_free(Unfolding *unfolding);

#endif
