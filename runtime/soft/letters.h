/* A letter is a value for every variable. `stay` remembers the part of it that is learned. */
#ifndef SOFT_LETTERS_H
#define SOFT_LETTERS_H

#include "ltlfc_circuit.h"

/* The most pairs of a state and a letter that `stay` works on. */
#define MAX_STAY_PAIRS 262144

static inline bool is_remembered(const ltlfc_variable *variable) {
    return !variable->given && variable->size > 1;
}

/* Of the remembered variables, or of the others. Counting stops once it passes the limit. */
static inline uint64_t count_letters(const ltlfc_automaton *automaton, bool remembered) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < automaton->variable_count && count <= MAX_STAY_PAIRS; i++)
        if (is_remembered(&automaton->variables[i]) == remembered)
            count *= automaton->variables[i].size;
    return count <= MAX_STAY_PAIRS ? count : MAX_STAY_PAIRS + 1;
}

/* Counts on in those variables, the first fastest. False when they are all back at 0. */
static inline bool next_letter(const ltlfc_automaton *automaton, bool remembered,
                               uint32_t *letter) {
    for (uint32_t i = 0; i < automaton->variable_count; i++) {
        if (is_remembered(&automaton->variables[i]) != remembered)
            continue;
        if (++letter[i] < automaton->variables[i].size)
            return true;
        letter[i] = 0;
    }
    return false;
}

static inline uint32_t state_after(const ltlfc_automaton *automaton, uint32_t state,
                                   const uint32_t *letter) {
    uint32_t at = automaton->transitions[state];
    while (at % 2 == 0)
        at = automaton->words[at / 2 + 1 + letter[automaton->words[at / 2]]];
    return at / 2;
}

/* The prior's factor for one particular change of value. */
static inline float odds_of_change(const ltlfc_variable *variable, float stay) {
    return (1.0f - stay) / (float)(variable->size - 1);
}

#endif
