#include "translate/automaton.h"

#include <string.h>

Diagram automaton_add_state(Automaton *automaton, bool accepting) {
    Budget *budget = automaton->forest.budget;
    uint32_t state = automaton_state_count(automaton);
    budget->most_states = state < budget->most_states ? budget->most_states : state + 1;
    if (state >= budget->limits.max_states)
        budget_stop(budget, STOP_STATES);
    else
        (void)BUDGET_PUSH(budget, automaton->accepting, accepting);
    return diagram_leaf(state);
}

void automaton_complement(Automaton *automaton) {
    for (uint32_t state = 0; state < automaton_state_count(automaton); state++)
        automaton->accepting.items[state] ^= true;
}

void automaton_free(Automaton *automaton) {
    BUDGET_FREE(automaton->forest.budget, automaton->transitions);
    BUDGET_FREE(automaton->forest.budget, automaton->accepting);
    forest_free(&automaton->forest);
}

/* The state that rejects and steps like the start; a new one if there is none. */
static uint32_t initial_state(Automaton *automaton) {
    uint32_t count = automaton_state_count(automaton);
    for (uint32_t state = 0; state < count; state++)
        if (automaton->transitions.items[state] == automaton->start &&
            !automaton->accepting.items[state])
            return state;
    automaton_add_state(automaton, false);
    (void)BUDGET_PUSH(automaton->forest.budget, automaton->transitions, automaton->start);
    return count;
}

/* A reference once the state of the leaf `initial` has moved to the front. */
static Diagram renumbered(Diagram diagram, Diagram initial) {
    Diagram shifted = diagram + 2 * (diagram_is_leaf(diagram) & (diagram < initial));
    return diagram == initial ? diagram_leaf(0) : shifted;
}

Dfa automaton_to_dfa(Automaton *automaton, const Vocabulary *vocabulary,
                     const uint32_t *variables) {
    Forest *forest = &automaton->forest;
    uint32_t initial = forest->budget->stop ? 0 : initial_state(automaton);
    BUDGET_FREE(forest->budget, forest->pending);
    BUDGET_TRIM(forest->budget, forest->words);
    BUDGET_TRIM(forest->budget, automaton->transitions);
    BUDGET_TRIM(forest->budget, automaton->accepting);
    if (forest->budget->stop) {
        automaton_free(automaton);
        return (Dfa){0};
    }
    Dfa dfa = {.vocabulary = vocabulary,
               .state_count = automaton_state_count(automaton),
               .word_count = (uint32_t)forest->words.count,
               .accepting = automaton->accepting.items,
               .transitions = automaton->transitions.items,
               .words = forest->words.items};
    memmove(dfa.accepting + 1, dfa.accepting, initial * sizeof *dfa.accepting);
    memmove(dfa.transitions + 1, dfa.transitions, initial * sizeof *dfa.transitions);
    dfa.accepting[0] = false;
    dfa.transitions[0] = automaton->start;
    for (uint32_t state = 0; state < dfa.state_count; state++)
        dfa.transitions[state] = renumbered(dfa.transitions[state], diagram_leaf(initial));
    bool binary = forest_is_binary(forest); /* spares a look-up that each node would wait for */
    for (uint32_t *word = dfa.words; word < dfa.words + dfa.word_count;) {
        uint32_t level = *word;
        *word++ = variables[level];
        for (const uint32_t *end = word + (binary ? 2 : forest->arities[level]); word < end; word++)
            *word = renumbered(*word, diagram_leaf(initial));
    }
    *automaton = automaton_empty(forest->budget, forest->arities);
    return dfa;
}
