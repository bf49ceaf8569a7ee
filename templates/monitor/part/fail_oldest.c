if (unanswered > ${to}u) {
    const uint64_t step = m->now.step - ${to}u;
    const uint32_t at = (uint32_t)step & ${mask}u;
    if (${name}_get(s->ring, at)) {
        ${count}(failures, 1u, step, ${time});
    }
}
