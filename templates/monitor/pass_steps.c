/* Too many events differ for a table of them to pay. */
static bool ${name}_pass_${n}(${name}_monitor *m, const ${name}_event *events, size_t count) {
    size_t i = 0u;
    while ((i < count) && ${name}_in_range(&events[i])) {
        const ${name}_event *const e = &events[i];
        ${steps}
        i++;
    }
    return i == count;
}

