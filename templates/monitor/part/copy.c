/* An assignment of a large structure would call memcpy. */
static inline void ${name}_copy(void *to, const void *from, size_t size) {
    for (size_t i = 0u; i < size; i++) {
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];
    }
}

