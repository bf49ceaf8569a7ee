/* ${count} automata side by side, with their states numbered end to end. */
static bool ${name}_pass_${n}(${name}_monitor *m, const ${name}_event *events, size_t count) {
    ${cell_type} states[${count}];
    size_t i = 0u;
    for (size_t k = 0u; k < ${count}u; k++) {
        states[k] = (${cell_type})(${name}_firsts[k] + m->state[k]);
    }
    while ((i < count) && ${name}_in_range(&events[i])) {
        const ${cell_type} *const row = ${name}_after_${n}[${name}_class_${n}(&events[i])];
        for (size_t k = 0u; k < ${count}u; k++) {
            states[k] = row[states[k]];
        }
        i++;
    }
    for (size_t k = 0u; k < ${count}u; k++) {
        m->state[k] = (${state_type})(states[k] - ${name}_firsts[k]);
    }
    return i == count;
}

