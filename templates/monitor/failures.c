${linkage}uint64_t ${name}_failures(const ${name}_monitor *m, size_t rule) {
    return (rule < ${told}u) ? m->tallies[rule].count : 0u;
}

${linkage}${name}_moment ${name}_last_failure(const ${name}_monitor *m, size_t rule) {
    const bool is_told = rule < ${told}u;
    const ${name}_moment *const last = &m->tallies[is_told ? rule : 0u].last;
    ${return_last}
}

