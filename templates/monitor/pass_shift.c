/* The low six bits of `at` say where the state's field is, and a shift brings the next ones down:
 * no load waits for the step before it. */
static inline uint64_t ${name}_shift_${n}(uint64_t at, const ${name}_event *e) {
    return (${name}_words_${n}[${name}_class_${n}(e)] >> (at & 63u))${scale};
}

static bool ${name}_pass_${n}(${name}_monitor *m, const ${name}_event *events, size_t count) {
    uint64_t at = ${field}u * (uint64_t)${name}_enter_${n}(m);
    const size_t fours = count - (count % 4u);
    size_t i = 0u;
    while ((i < fours) && ${name}_in_range(&events[i]) && ${name}_in_range(&events[i + 1u]) &&
           ${name}_in_range(&events[i + 2u]) && ${name}_in_range(&events[i + 3u])) {
        at = ${name}_shift_${n}(at, &events[i]);
        at = ${name}_shift_${n}(at, &events[i + 1u]);
        at = ${name}_shift_${n}(at, &events[i + 2u]);
        at = ${name}_shift_${n}(at, &events[i + 3u]);
        i += 4u;
    }
    while ((i < count) && ${name}_in_range(&events[i])) {
        at = ${name}_shift_${n}(at, &events[i]);
        i++;
    }
    ${name}_leave_${n}(m, ((size_t)at & 63u) / ${field}u);
    return i == count;
}

