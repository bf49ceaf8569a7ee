/* Merging states. */
#ifndef TRANSLATE_QUOTIENT_H
#define TRANSLATE_QUOTIENT_H

#include "translate/automaton.h"
#include "translate/partition.h"

/* Makes each block one state, in place. `prints` is by item, equal for nodes that become equal, and
 * is overwritten. If two states of a block step differently, says so and changes nothing else. */
bool automaton_merge_blocks(Automaton *automaton, const Partition *partition, uint32_t *prints);

#endif
