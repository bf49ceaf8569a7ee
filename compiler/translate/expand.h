/* The direct translation: a state is what the rest of the trace still owes, and its transitions
 * come from unfolding that by one step. States are expanded only as they are asked for. */
#ifndef TRANSLATE_EXPAND_H
#define TRANSLATE_EXPAND_H

#include "translate/automaton.h"
#include "translate/order.h"

typedef struct Expansion Expansion;

Expansion *expansion_begin(Terms *terms, const Order *order, Term root);

/* Goes on until it is done, which it says, or has found more than `enough` states. */
bool expansion_explore(Expansion *expansion, size_t enough);

/* These free the expansion. Their results are not yet minimal. */
Automaton expansion_finish(Expansion *expansion);
/* The conjunction with `guide`, for which only the states that the guide lets it reach are made. */
Automaton expansion_finish_within(Expansion *expansion, const Automaton *guide);

#endif
