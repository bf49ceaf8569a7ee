/* What can reach what: verdicts, and shortest traces. */
#ifndef AUTOMATA_REACH_H
#define AUTOMATA_REACH_H

#include "automata/dfa.h"

/* "So far" means that some continuation would change the verdict. */
typedef enum {
    VERDICT_SATISFIED,
    VERDICT_SATISFIED_SO_FAR,
    VERDICT_VIOLATED_SO_FAR,
    VERDICT_VIOLATED,
} Verdict;

static inline bool verdict_is_final(Verdict verdict) {
    return verdict == VERDICT_SATISFIED || verdict == VERDICT_VIOLATED;
}

/* Of a minimal automaton, in which a settled state is a sink. */
Verdict dfa_verdict(const Dfa *dfa, uint32_t state);
const char *verdict_name(Verdict verdict); /* "satisfied so far" */

bool dfa_is_satisfiable(const Dfa *dfa);
/* Whether every trace that is not empty is accepted. */
bool dfa_is_valid(const Dfa *dfa);

/* A breadth-first tree from the initial state, preferring steps with few true Booleans. */
typedef struct ShortestTraces ShortestTraces;

ShortestTraces *shortest_traces(const Dfa *dfa);
/* A shortest trace that ends in the state; empty for state 0. */
Trace shortest_trace_to(const ShortestTraces *tree, uint32_t state);
void shortest_traces_free(ShortestTraces *tree);

/* A shortest trace, not empty, that is accepted or rejected. False if there is none. */
bool dfa_example(const Dfa *dfa, bool accepted, Trace *trace);

#endif
