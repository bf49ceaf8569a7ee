/* These lanes if the test holds, else none; without a branch. */
static inline uint64_t ${name}_when(bool test, uint64_t lanes) {
    const uint64_t one = test ? (uint64_t)1u : (uint64_t)0u;
    return (0u - one) & lanes;
}

