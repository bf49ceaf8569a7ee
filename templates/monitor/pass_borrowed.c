/* Puts the automata's states into lanes for the length of the buffer. */
static bool ${name}_pass_slices(${name}_monitor *m, const ${name}_event *events, size_t count) {
    uint64_t planes[${planes}];
    size_t i = 0u;
    ${name}_clear(planes, sizeof(planes));
    for (size_t k = ${first}u; k < ${end}u; k++) {
        const uint64_t code = ${name}_codes[(size_t)${name}_firsts[k] + m->state[k]][0];
        for (size_t bit = 0u; bit < ${name}_lanes[k][2]; bit++) {
            planes[${name}_lanes[k][0] + (bit * ${name}_lanes[k][1])] |= ((code >> bit) & 1u) << ${name}_lanes[k][3];
        }
    }
    while ((i < count) && ${name}_in_range(&events[i])) {
        ${name}_step_slices(planes, &events[i]);
        i++;
    }
    for (size_t k = ${first}u; (i > 0u) && (k < ${end}u); k++) {
        uint64_t code = 0u;
        for (size_t bit = 0u; bit < ${name}_lanes[k][2]; bit++) {
            code |= ((planes[${name}_lanes[k][0] + (bit * ${name}_lanes[k][1])] >> ${name}_lanes[k][3]) & 1u) << bit;
        }
        m->state[k] = ${name}_codes[${name}_firsts[k] + code][1];
    }
    return i == count;
}

