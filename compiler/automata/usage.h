/* Which symbols automata make use of. A symbol here is a column of the vocabulary. */
#ifndef AUTOMATA_USAGE_H
#define AUTOMATA_USAGE_H

#include "automata/dfa.h"

/* Sets `used` for the Booleans that the automaton looks at, and for the values that it tells from
 * their variable's last. */
void mark_used(const Dfa *dfa, bool *used);

/* Sets `dead` for the symbols that occur in no trace that a minimal automaton accepts. It must
 * accept some. */
void mark_dead(const Dfa *dfa, bool *dead);

#endif
