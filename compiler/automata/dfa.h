/* A complete deterministic automaton whose transitions are decision diagrams over the variables.
 * Those that translation returns are minimal, and their initial state, 0, rejects. */
#ifndef AUTOMATA_DFA_H
#define AUTOMATA_DFA_H

#include "logic/vocabulary.h"

/* An odd reference r is the state r / 2. An even one is the node at words[r / 2]: a variable, then
 * a reference for each of its values. Diagrams are reduced and shared, and children come before
 * their parents. All paths test variables in one order, which need not be the declared one. */
typedef uint32_t Diagram;

typedef struct {
    const Vocabulary *vocabulary; /* borrowed */
    uint32_t state_count, word_count;
    bool *accepting;      /* [state_count] */
    Diagram *transitions; /* [state_count] */
    uint32_t *words;      /* [word_count]: the nodes, end to end, all in use */
} Dfa;

static inline bool diagram_is_leaf(Diagram diagram) {
    return diagram & 1;
}

static inline uint32_t diagram_state(Diagram leaf) {
    return leaf >> 1;
}

/* Below word_count and distinct for each node: an index for side tables. */
static inline uint32_t diagram_offset(Diagram node) {
    return node >> 1;
}

static inline uint32_t diagram_variable(const Dfa *dfa, Diagram node) {
    return dfa->words[diagram_offset(node)];
}

static inline uint32_t diagram_arity(const Dfa *dfa, Diagram node) {
    return dfa->vocabulary->variables.items[diagram_variable(dfa, node)].size;
}

static inline Diagram diagram_child(const Dfa *dfa, Diagram node, uint32_t value) {
    return dfa->words[diagram_offset(node) + 1 + value];
}

/* To visit every node, children first:
 * for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) */
static inline Diagram diagram_end(const Dfa *dfa) {
    return 2 * dfa->word_count;
}

static inline Diagram diagram_after(const Dfa *dfa, Diagram node) {
    return node + 2 * (1 + diagram_arity(dfa, node));
}

/* `letter` has a value for every variable. */
static inline uint32_t dfa_step(const Dfa *dfa, uint32_t state, const uint32_t *letter) {
    Diagram at = dfa->transitions[state];
    while (!diagram_is_leaf(at))
        at = diagram_child(dfa, at, letter[diagram_variable(dfa, at)]);
    return diagram_state(at);
}

bool dfa_accepts(const Dfa *dfa, const Trace *trace);
void dfa_free(Dfa *dfa);

#endif
