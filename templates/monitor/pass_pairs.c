/* Two events for each load that waits for the one before it. */
static inline size_t ${name}_pair_${n}(size_t state, const ${name}_event *e) {
    const size_t pair = ${pair};
    const ${cell_type} *const row = ${name}_pairs_${n}[pair];
    return row[state];
}

static bool ${name}_pass_${n}(${name}_monitor *m, const ${name}_event *events, size_t count) {
    size_t state = ${name}_enter_${n}(m);
    const size_t eights = count - (count % 8u);
    size_t i = 0u;
    while ((i < eights) && ${name}_eight_in_range(&events[i])) {
        const ${name}_event *const e = &events[i];
        state = ${name}_pair_${n}(state, &e[0]);
        state = ${name}_pair_${n}(state, &e[2]);
        state = ${name}_pair_${n}(state, &e[4]);
        state = ${name}_pair_${n}(state, &e[6]);
        i += 8u;
    }
    while ((i < count) && ${name}_in_range(&events[i])) {
        state = ${name}_after_${n}[${name}_class_${n}(&events[i])][state];
        i++;
    }
    ${name}_leave_${n}(m, state);
    return i == count;
}

