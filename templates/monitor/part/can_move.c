/* Whether the step is the same, whatever the letter's `unknown` bits turn out to be. */
static inline bool ${name}_${role}_ready_${part}(uint32_t state, uint32_t letter, uint32_t unknown) {
    const uint32_t known = letter & ~unknown;
    const uint32_t next = ${name}_${role}_step_${part}(state, known);
    uint32_t bits = unknown;
    while ((bits != 0u) && (${name}_${role}_step_${part}(state, known | bits) == next)) {
        bits = (bits - 1u) & unknown;
    }
    return bits == 0u;
}

