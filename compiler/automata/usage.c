#include "automata/usage.h"

#include "automata/reach.h"

void mark_used(const Dfa *dfa, bool *used) {
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
        const Variable *variable = &dfa->vocabulary->variables.items[diagram_variable(dfa, node)];
        Diagram of_last = diagram_child(dfa, node, variable->size - 1);
        for (uint32_t value = 0; value + 1 < variable->size; value++)
            used[variable->column + value] |= diagram_child(dfa, node, value) != of_last;
    }
}

/* A node has two different leaves below it, and only one state is lost. */
static bool is_lost(const Dfa *dfa, Diagram at) {
    return diagram_is_leaf(at) && dfa_verdict(dfa, diagram_state(at)) == VERDICT_VIOLATED;
}

static bool skips(const Dfa *dfa, const bool *below, Diagram at) {
    return diagram_is_leaf(at) ? !is_lost(dfa, at) : below[diagram_offset(at)];
}

/* Whether some step that is not lost never looks at the variable. */
static bool is_ever_skipped(const Dfa *dfa, uint32_t variable) {
    bool *below = allocate(dfa->word_count, sizeof *below), skipped = false;
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
        for (uint32_t value = 0;
             diagram_variable(dfa, node) != variable && value < diagram_arity(dfa, node); value++)
            below[diagram_offset(node)] |= skips(dfa, below, diagram_child(dfa, node, value));
    for (uint32_t state = 0; state < dfa->state_count; state++)
        skipped |= skips(dfa, below, dfa->transitions[state]);
    free(below);
    return skipped;
}

void mark_dead(const Dfa *dfa, bool *dead) {
    const Vocabulary *vocabulary = dfa->vocabulary;
    bool *chosen = allocate(vocabulary->width, sizeof *chosen);
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
        const Variable *variable = &vocabulary->variables.items[diagram_variable(dfa, node)];
        for (uint32_t value = first_symbol(variable); value < variable->size; value++)
            chosen[symbol_column(variable, value)] |=
                !is_lost(dfa, diagram_child(dfa, node, value));
    }
    for (uint32_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool all_chosen = true;
        for (uint32_t value = first_symbol(variable); value < variable->size; value++)
            all_chosen &= chosen[symbol_column(variable, value)];
        if (all_chosen || is_ever_skipped(dfa, i))
            continue;
        for (uint32_t value = first_symbol(variable); value < variable->size; value++)
            dead[symbol_column(variable, value)] = !chosen[symbol_column(variable, value)];
    }
    free(chosen);
}
