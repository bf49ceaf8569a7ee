/* Fields are read several at a time, which takes them to lie side by side. */
typedef char ${name}_event_is_packed[(${packed}) ? 1 : -1];

/* Four or eight bytes as a number, the first lowest. */
static inline uint64_t ${name}_load(const unsigned char *bytes, size_t count) {
    uint64_t word = 0u;
#if defined(__GNUC__) && defined(__BYTE_ORDER__) && (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
    if (count == 8u) {
        (void)__builtin_memcpy(&word, bytes, 8u);
    } else {
        uint32_t half = 0u;
        (void)__builtin_memcpy(&half, bytes, 4u);
        word = half;
    }
#else
    for (size_t i = 0u; i < count; i++) {
        word |= (uint64_t)bytes[i] << (8u * i);
    }
#endif
    return word;
}

