/* The automata that translation works on. Traces are not empty, so these have no initial state,
 * only the diagram for the first step; complementing one is then a matter of flipping its states.
 * States are numbered breadth first. After the budget has stopped, an automaton is only fit to
 * free. */
#ifndef TRANSLATE_AUTOMATON_H
#define TRANSLATE_AUTOMATON_H

#include "translate/forest.h"

typedef struct {
    Forest forest;
    Diagram start;
    Numbers transitions; /* a Diagram for each state */
    VEC(bool) accepting;
    bool has_duplicates; /* some nodes may be equal, until it is minimised */
} Automaton;

static inline Automaton automaton_empty(Budget *budget, const uint32_t *arities) {
    return (Automaton){.forest = {.budget = budget, .arities = arities}};
}

static inline uint32_t automaton_state_count(const Automaton *automaton) {
    return (uint32_t)automaton->accepting.count;
}

/* The states, then the nodes: an index for side tables. */
static inline size_t automaton_item(const Automaton *automaton, Diagram diagram) {
    size_t node = automaton->accepting.count + node_index(diagram), state = diagram_state(diagram);
    return node ^ ((node ^ state) & -(size_t)diagram_is_leaf(diagram)); /* a branch would miss */
}

static inline size_t automaton_item_count(const Automaton *automaton) {
    return automaton->accepting.count + forest_index_count(&automaton->forest);
}

/* Returns the new state's leaf. Its transitions are pushed later, in the same order. */
Diagram automaton_add_state(Automaton *automaton, bool accepting);
void automaton_complement(Automaton *automaton);
void automaton_free(Automaton *automaton);

typedef enum {
    PRODUCT_AND,
    PRODUCT_AND_DISJOINT, /* the same, of automata that share no variable */
    PRODUCT_AND_STACKED,  /* the same, with all the left's variables above the right's */
    PRODUCT_XOR,
} ProductKind;

/* The reachable part of the product, not yet minimal. */
Automaton automaton_product(const Automaton *left, const Automaton *right, ProductKind kind);

/* Fills in the transitions of a state, which may add states and nodes. */
typedef void ExpandState(void *context, uint32_t state);

/* The conjunction with an automaton that is built as the product reaches its states. */
Automaton automaton_and_lazy(const Automaton *guide, const Automaton *lazy, ExpandState *expand,
                             void *context);

void automaton_minimise(Automaton *automaton);

/* Turns a minimal automaton into a minimal Dfa, and frees it. `variables` is by level. */
Dfa automaton_to_dfa(Automaton *automaton, const Vocabulary *vocabulary, const uint32_t *variables);

#endif
