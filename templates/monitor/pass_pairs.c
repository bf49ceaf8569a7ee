/* Two events for each load that waits for the one before it. */
static bool ${name}_pass_${n}(${name}_monitor *m, const ${name}_event *events, size_t count) {
    size_t state = ${name}_enter_${n}(m);
    size_t i = 0u;
    while (((i + 1u) < count) && ${name}_in_range(&events[i]) && ${name}_in_range(&events[i + 1u])) {
        const size_t pair = (${name}_class_${n}(&events[i]) * ${classes}u) + ${name}_class_${n}(&events[i + 1u]);
        const ${cell_type} *const row = ${name}_pairs_${n}[pair];
        state = row[state];
        i += 2u;
    }
    if ((i < count) && ${name}_in_range(&events[i])) {
        state = ${name}_after_${n}[${name}_class_${n}(&events[i])][state];
        i++;
    }
    ${name}_leave_${n}(m, state);
    return i == count;
}

