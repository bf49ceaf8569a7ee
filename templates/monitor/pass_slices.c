/* Works on a copy of the planes, which can then stay in registers. */
static bool ${name}_pass_slices(${name}_monitor *m, const ${name}_event *events, size_t count) {
    uint64_t planes[${planes}];
    size_t i = 0u;
    for (size_t k = 0u; k < ${planes}u; k++) {
        planes[k] = m->planes[k];
    }
    while ((i < count) && ${name}_in_range(&events[i])) {
        ${name}_step_slices(planes, &events[i]);
        i++;
    }
    for (size_t k = 0u; k < ${planes}u; k++) {
        m->planes[k] = planes[k];
    }
    m->started = true;
    return i == count;
}

