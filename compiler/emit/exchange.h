/* An automaton in the formats that other tools read. */
#ifndef EMIT_EXCHANGE_H
#define EMIT_EXCHANGE_H

#include "automata/guards.h"
#include "base/json.h"

/* For Graphviz. */
void print_dot(Text *out, const Dfa *dfa, const Edges *edges);
/* The Hanoi Omega-Automata format, as Spot writes finite automata: Büchi acceptance on the states
 * that accept. Each Boolean and each value of a `oneof` is an atomic proposition. */
void print_hoa(Text *out, const Dfa *dfa, const Edges *edges);
json_t *automaton_json(const Dfa *dfa, const Edges *edges);

#endif
