/* No rule has a failure to count before the trace ends. */
${linkage}uint64_t ${name}_failures(const ${name}_monitor *m, size_t rule) {
    (void)m;
    (void)rule;
    return 0u;
}

${linkage}${name}_moment ${name}_last_failure(const ${name}_monitor *m, size_t rule) {
    static const ${name}_moment none = ${no_moment};
    const ${name}_moment *const last = &none;
    const bool is_told = rule < ${NAME}_RULE_COUNT;
    (void)m;
    ${return_last}
}

