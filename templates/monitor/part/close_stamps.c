for (uint32_t age = ${to}u; age > 0u; age--) {
    const uint64_t step = m->now.step - (age - 1u);
    if (${was_asked} && (s->came < (step + ${from}u))) {
        ${count}(failures, 1u, step, ${time});
    }
}
s->recent = 0u;
${clear_ring}
