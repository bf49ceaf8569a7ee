/* How many traces of each length an automaton accepts, exactly. */
#ifndef AUTOMATA_COUNT_H
#define AUTOMATA_COUNT_H

#include "automata/dfa.h"
#include "automata/limits.h"

/* Fills in counts[0 .. lengths - 1], in decimal, for the lengths 1 .. lengths. The strings belong
 * to the arena. Fails with STATUS_LIMIT if that would take too much memory or time. */
bool dfa_count_traces(const Dfa *dfa, uint32_t lengths, Limits limits, Arena *arena,
                      const char **counts, Error *error);

#endif
