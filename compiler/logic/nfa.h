/* A rule given as states and edges: a regular expression, or an imported automaton. It need not be
 * deterministic or complete. It starts in state 0, and accepts a trace if some path reads all of
 * it and ends in an accepting state. */
#ifndef LOGIC_NFA_H
#define LOGIC_NFA_H

#include "logic/formula.h"

typedef struct {
    uint32_t to;
    Formula guard; /* about one step, in the spec's pool, and older than the OP_MATCHES */
} NfaEdge;

/* Borrows from the spec's arena. */
typedef struct {
    const char *text; /* how the rule is printed */
    uint32_t state_count;
    const bool *accepting;      /* [state_count] */
    const uint32_t *first_edge; /* [state_count + 1]: where each state's edges start */
    const NfaEdge *edges;
} Nfa;

static inline uint32_t nfa_edge_count(const Nfa *nfa) {
    return nfa->first_edge[nfa->state_count];
}

#endif
