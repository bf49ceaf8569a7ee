static inline bool ${name}_accepts_${part}(const ${name}_monitor *m) {
    ${name}_state_${part} ended;
    ${name}_suppose_${part}(m, &ended, true, 0u);
    return ${name}_rule_verdicts_${part}[ended.state] <= (uint8_t)${NAME}_SATISFIED_SO_FAR;
}

