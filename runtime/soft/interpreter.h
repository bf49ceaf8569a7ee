/* The soft automaton, interpreted from tables. It does the arithmetic of the generated layer, under
 * the same semantics, on the same vectors and with the same instruction set. */
#ifndef SOFT_INTERPRETER_H
#define SOFT_INTERPRETER_H

#include "ltlfc_circuit.h"
#include "ltlfc_engine.h"

/* Borrows the automaton, which has no routines; there is nothing to release. */
static inline ltlfc_engine soft_interpreter(const ltlfc_automaton *automaton) {
    return (ltlfc_engine)LTLFC_ENGINE(automaton);
}

#endif
