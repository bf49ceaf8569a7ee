/* The value if the test holds, else 0; without a branch. */
static inline uint32_t ${name}_only(bool test, uint32_t value) {
    return value & (0u - (uint32_t)test);
}

