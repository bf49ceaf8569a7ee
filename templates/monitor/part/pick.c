/* A large processor pays for a branch that it cannot foresee, and a small one for 64-bit masks. */
static inline uint64_t ${name}_pick(bool test, uint64_t chosen, uint64_t otherwise) {
#if defined(SIZE_MAX) && (SIZE_MAX > 0xFFFFFFFFu)
    const uint64_t mask = 0u - (test ? (uint64_t)1u : (uint64_t)0u);
    return (chosen & mask) | (otherwise & ~mask);
#else
    return test ? chosen : otherwise;
#endif
}

