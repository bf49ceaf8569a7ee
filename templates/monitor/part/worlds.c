/* The state that goes with these guesses, from the one earlier state that agrees with them. */
static inline void ${name}_suppose_${part}(const ${name}_monitor *m, ${name}_state_${part} *s, bool ended, uint32_t guesses) {
    bool agrees = false;
    for (size_t i = 0u; (i < ${worlds}u) && !agrees; i++) {
        ${name}_copy(s, &m->rule_${part}[i], sizeof(*s));
        agrees = ${name}_read_${part}(s, &s->failures, &m->now, ended, guesses);
    }
}

/* Guesses again. What has failed whatever the guess is known to have failed. */
static inline void ${name}_branch_${part}(${name}_monitor *m, bool ended) {
    ${name}_state_${part} next[${worlds}];
    size_t best = 0u;
    for (uint32_t i = 0u; i < ${worlds}u; i++) {
        ${name}_suppose_${part}(m, &next[i], ended, ended ? 0u : i);
        next[0].stopped = next[0].stopped || next[i].stopped;
        best = (next[i].failures.count < next[best].failures.count) ? i : best;
    }
    ${name}_copy(m->rule_${part}, next, sizeof(next));
    ${name}_copy(&m->tallies[${tally}], &next[best].failures, sizeof(${name}_tally));
}

