/* The direct translation: a state is what the rest of the trace still owes, and its transitions
 * come from unfolding that by one step. */
#ifndef AUTOMATA_EXPAND_H
#define AUTOMATA_EXPAND_H

#include "automata/automaton.h"
#include "automata/terms.h"

/* The order of the variables, shared by all the automata of one translation. */
typedef struct {
    uint32_t *levels;              /* by the terms' number for a variable */
    uint32_t *variables, *arities; /* by level */
} Order;

/* Not yet minimal. */
Automaton expand_term(Terms *terms, const Order *order, Term root);

#endif
