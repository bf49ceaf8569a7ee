#include "automata/dfa.h"

#include "automata/pages.h"

bool dfa_accepts(const Dfa *dfa, const Trace *trace) {
    uint32_t state = 0;
    for (size_t step = 0; step < trace->length; step++)
        state = dfa_step(dfa, state, trace->values + step * dfa->vocabulary->variables.count);
    return dfa->accepting[state];
}

void dfa_free(Dfa *dfa) {
    pages_free(dfa->accepting, dfa->state_count * sizeof *dfa->accepting);
    pages_free(dfa->transitions, dfa->state_count * sizeof *dfa->transitions);
    pages_free(dfa->words, dfa->word_count * sizeof *dfa->words);
    *dfa = (Dfa){0};
}
