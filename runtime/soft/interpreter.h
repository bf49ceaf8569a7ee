/* The soft automaton, interpreted from tables. It does the arithmetic of the generated layer, under
 * the same semantics, on the same vectors and with the same instruction set. */
#ifndef SOFT_INTERPRETER_H
#define SOFT_INTERPRETER_H

#include "ltlfc_runtime.h"

/* Borrows the automaton's circuit; there is nothing to release. */
ltlfc_engine soft_interpreter(const ltlfc_automaton *automaton);

#endif
