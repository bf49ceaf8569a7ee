/* Every part of a monitor starts as zeros. */
static inline void ${name}_clear(void *object, size_t size) {
    for (size_t i = 0u; i < size; i++) {
        ((unsigned char *)object)[i] = 0u;
    }
}

