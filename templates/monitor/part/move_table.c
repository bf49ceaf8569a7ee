static inline uint32_t ${name}_${role}_step_${part}(uint32_t state, uint32_t letter) {
    return ${name}_${role}_table_${part}[state][letter];
}

