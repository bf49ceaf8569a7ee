/* The order in which to multiply automata. Terms that speak of the same atoms constrain each other,
 * so their product stays small: those go together. */
#ifndef TRANSLATE_SCHEDULE_H
#define TRANSLATE_SCHEDULE_H

#include "translate/terms.h"

typedef struct {
    Term term;
    uint32_t rule;    /* that it came from, for messages */
    uint32_t cluster; /* factors of different clusters share no variable */
    uint32_t turn;    /* its place in the schedule */
} Factor;

typedef VEC(Factor) Factors;

/* Appends terms whose conjunction is this one. */
void split_conjunction(Terms *terms, Term term, uint32_t rule, Factors *factors);

/* Sorts the factors by cluster, and within one so that each brings in as few atoms as it can. */
void schedule_factors(Terms *terms, Factors *factors);

/* How many scheduled factors, from this one on, are of its cluster. */
size_t cluster_size(const Factors *factors, size_t first);

#endif
