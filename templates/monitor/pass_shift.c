static inline uint64_t ${name}_word_${n}(const ${name}_event *e) {
    return ${name}_words_${n}[${name}_class_${n}(e)];
}

static bool ${name}_pass_${n}(${name}_monitor *m, const ${name}_event *events, size_t count) {
    uint64_t at = ${field}u * (uint64_t)${name}_enter_${n}(m);
    const size_t eights = count - (count % 8u);
    size_t i = 0u;
    while ((i < eights) && ${name}_eight_in_range(&events[i])) {
        const ${name}_event *const e = &events[i];
        ${shifts}
        i += 8u;
    }
    while ((i < count) && ${name}_in_range(&events[i])) {
        at = ${name}_shift_${n}(at, ${name}_word_${n}(&events[i]));
        i++;
    }
    ${name}_leave_${n}(m, ((size_t)at & 63u) / ${field}u);
    return i == count;
}

