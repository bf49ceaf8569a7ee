${linkage}uint64_t ${name}_failures(const ${name}_monitor *m, size_t rule) {
    return (rule < ${told}u) ? m->tallies[rule].count : 0u;
}

${linkage}${name}_moment ${name}_last_failure(const ${name}_monitor *m, size_t rule) {
    ${name}_moment last = ${no_moment};
    if (rule < ${told}u) {
        last = m->tallies[rule].last;
    }
    return last;
}

