/* A history of bits: `recent` has the latest 32, and a ring has the older ones. Its word for the
 * latest step is rewritten whole from `recent`, so no step waits for a load. */
static inline uint32_t ${name}_remember(uint32_t recent, bool value) {
    return (recent << 1u) + (uint32_t)value;
}

/* The bit of a step, given the ring's word for it and how long ago it was. */
static inline bool ${name}_recall(uint32_t recent, uint32_t word, uint32_t step, uint32_t age) {
    return (((age < 32u) ? (recent >> (age % 32u)) : (word >> (~step % 16u))) & 1u) != 0u;
}

