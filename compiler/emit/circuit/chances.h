/* The exact probability of each way through an automaton's diagrams, as gates.
 *
 * A variable that a path does not test contributes the sum of its weights. That sum may be 1, but
 * its gradient is not 0: with it, every trace is one term of the circuit, and nothing is
 * subtracted. */
#ifndef EMIT_CIRCUIT_CHANCES_H
#define EMIT_CIRCUIT_CHANCES_H

#include "automata/dfa.h"
#include "emit/circuit/circuit.h"

typedef struct Chances Chances;

/* `p` has a wire for each value of each variable. Work stops once the circuit has more than
 * `max_gates` gates, and the results are then meaningless. */
Chances *chances_begin(Circuit *circuit, const Dfa *dfa, const Wire *p, size_t max_gates);
void chances_end(Chances *chances);

/* For each state, the probability of the guard of its edge to `target`. */
void chances_of_guards(Chances *chances, uint32_t target, Wire *guards);

/* The weights of the states one step after `q`, pushed down the diagrams. This knows no edges, and
 * takes gates only in proportion to the diagrams' size. `weights` starts as zeros, and gets what
 * reaches each node, by its offset. */
void chances_push(Chances *chances, const Wire *q, Wire *weights, Wire *next);

#endif
