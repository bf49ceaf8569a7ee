#include "automata/dfa.h"

bool dfa_accepts(const Dfa *dfa, const Trace *trace) {
    uint32_t state = 0;
    for (size_t step = 0; step < trace->length; step++)
        state = dfa_step(dfa, state, trace->values + step * dfa->vocabulary->variables.count);
    return dfa->accepting[state];
}

void dfa_free(Dfa *dfa) {
    free(dfa->accepting);
    free(dfa->transitions);
    free(dfa->words);
    *dfa = (Dfa){0};
}
