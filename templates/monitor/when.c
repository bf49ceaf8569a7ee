/* These lanes if the test holds, else none; without a branch. */
static inline uint64_t ${name}_when(bool test, uint64_t lanes) {
    return ((uint64_t)0u - (uint64_t)test) & lanes;
}

