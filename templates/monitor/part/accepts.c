/* Plays the tape to its end, on a copy. */
static inline bool ${name}_accepts_${part}(const ${name}_monitor *m) {
    ${name}_state_${part} ended;
    ${name}_copy(&ended, &m->rule_${part}, sizeof(ended));
    ${name}_read_${part}(&ended, NULL, &m->now, true);
    return ${name}_rule_verdicts_${part}[ended.state] <= (uint8_t)${NAME}_SATISFIED_SO_FAR;
}

