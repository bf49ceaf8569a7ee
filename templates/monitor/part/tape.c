/* Steps on a tape are numbered round the end of 32 bits. */
static inline uint32_t ${name}_earlier(uint32_t a, uint32_t b) {
    return ((b - a) < 0x80000000u) ? a : b;
}

