/* Bank ${n}: ${rules} rules of up to ${states} states. */
static inline void ${name}_step_bank_${n}(uint64_t *planes, const ${name}_event *e) {
    const uint64_t(*const k)[${words}] = ${name}_masks_${n}[${key}];
    ${inputs}
    for (size_t w = 0u; w < ${words}u; w++) {
        ${step}
    }
}

static inline ${name}_lanes ${name}_judge_bank_${n}(const uint64_t *planes, size_t w) {
    const uint64_t(*const k)[${words}] = ${name}_outcomes_${n};
    ${name}_lanes lanes;
    ${judge}
    return lanes;
}

