/* The connectives of each semantics, as gates. Truth values lie in [0, 1].
 *
 *                 and                 or              residuum
 *   product       a b                 a + b - a b     a <= b ? 1 : b / a
 *   godel         min(a, b)           max(a, b)       a <= b ? 1 : b
 *   lukasiewicz   max(0, a + b - 1)   min(1, a + b)   min(1, 1 - a + b)
 *
 * `exact` is a b and a + b: probabilities, if conjuncts are independent and disjuncts disjoint. */
#ifndef EMIT_CIRCUIT_CONNECTIVES_H
#define EMIT_CIRCUIT_CONNECTIVES_H

#include "emit/circuit/circuit.h"
#include "emit/target.h"

Wire circuit_not(Circuit *circuit, Wire a);
Wire circuit_and(Circuit *circuit, Semantics semantics, Wire a, Wire b);
Wire circuit_or(Circuit *circuit, Semantics semantics, Wire a, Wire b);
/* !a | b: Reichenbach's, Kleene-Dienes' or Lukasiewicz's implication. */
Wire circuit_implies(Circuit *circuit, Semantics semantics, Wire a, Wire b);
/* Goguen's, Godel's or Lukasiewicz's implication. */
Wire circuit_residuum(Circuit *circuit, Semantics semantics, Wire a, Wire b);

#endif
