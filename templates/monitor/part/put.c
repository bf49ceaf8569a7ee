static inline void ${name}_put(uint16_t *bits, uint32_t at, bool value) {
    const uint32_t others = (uint32_t)bits[at / 16u] & ~((uint32_t)1u << (at % 16u));
    bits[at / 16u] = (uint16_t)(others | ((uint32_t)value << (at % 16u)));
}

