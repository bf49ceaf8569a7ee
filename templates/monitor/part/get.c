static inline bool ${name}_get(const uint16_t *bits, uint32_t at) {
    return (((uint32_t)bits[at / 16u] >> (at % 16u)) & 1u) != 0u;
}

