/* A large processor pays for a branch that it cannot foresee, and a small one for 64-bit masks. */
static inline uint64_t ${name}_pick(bool test, uint64_t chosen, uint64_t otherwise) {
#if defined(SIZE_MAX) && (SIZE_MAX > 0xFFFFFFFFu)
    return otherwise ^ ((otherwise ^ chosen) & (0u - (uint64_t)test));
#else
    return test ? chosen : otherwise;
#endif
}

