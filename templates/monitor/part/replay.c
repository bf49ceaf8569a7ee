static inline void ${name}_replay_${part}(${name}_monitor *m, const ${name}_event *events, size_t first, size_t count) {
    const uint64_t before = m->now.step;
    for (size_t i = first; i < count; i++) {
        m->now.step = before + i + 1u;
        ${name}_check_${part}(m, &events[i]);
    }
    m->now.step = before;
}

