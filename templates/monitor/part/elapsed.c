/* The clock never goes back, so this cannot be negative, nor too large. */
static inline uint64_t ${name}_elapsed(int64_t now, int64_t then) {
    return (uint64_t)now - (uint64_t)then;
}

