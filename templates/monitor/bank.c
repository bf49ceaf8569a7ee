/* Bank ${n}: ${rules} rules of up to ${states} states. */
static inline void ${name}_step_bank_${n}(uint64_t *planes, const ${facts} *e) {
    const size_t key = ${key};
    ${inputs}
    for (size_t w = 0u; w < ${words}u; w++) {
        ${step}
    }
}

