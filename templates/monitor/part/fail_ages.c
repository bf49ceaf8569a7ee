for (uint32_t age = ${oldest}; age > ${youngest}; age--) {
    const uint64_t step = m->now.step - (age - 1u);
    if (${was_asked}) {
        ${count}(failures, 1u, step, ${time});
    }
}
