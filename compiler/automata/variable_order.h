/* The order in which an automaton's diagrams test the variables. */
#ifndef AUTOMATA_VARIABLE_ORDER_H
#define AUTOMATA_VARIABLE_ORDER_H

#include "automata/dfa.h"

/* Every variable once, in an order that every path follows. Release with free. */
uint32_t *dfa_variable_order(const Dfa *dfa);

#endif
