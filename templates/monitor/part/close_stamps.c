for (uint32_t age = ${to}u; age > 0u; age--) {
    const uint64_t step = m->now.step - (age - 1u);
    const uint32_t at = (uint32_t)step & ${mask}u;
    if (${name}_get(s->ring, at) && (s->came < (step + ${from}u))) {
        ${count}(failures, 1u, step, ${time});
    }
}
${name}_clear(s->ring, sizeof(s->ring));
