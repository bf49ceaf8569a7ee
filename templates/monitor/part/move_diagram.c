static inline uint32_t ${name}_${role}_step_${part}(uint32_t state, uint32_t letter) {
    uint32_t at = ${name}_${role}_table_${part}[state];
    while ((at % 2u) == 0u) {
        const uint32_t input = ${name}_${role}_nodes_${part}[at / 2u];
        at = ${name}_${role}_nodes_${part}[(at / 2u) + 1u + ((letter >> input) & 1u)];
    }
    return at / 2u;
}

