for (uint32_t age = ${oldest}; age > ${youngest}; age--) {
    const uint64_t step = m->now.step - (age - 1u);
    const uint32_t at = (uint32_t)step & ${mask}u;
    if (${name}_get(s->ring, at)) {
        ${count}(failures, 1u, step, ${time});
    }
}
