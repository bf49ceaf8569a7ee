${linkage}${name}_verdict ${name}_run(${name}_monitor *m, const ${name}_event *events, size_t count) {
    for (size_t i = 0u; i < count; i++) {
        ${name}_take(m, &events[i]);
    }
    return ${name}_current(m);
}
