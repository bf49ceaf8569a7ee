/* Adds to each field what takes its first wrong value to 128. */
static inline uint64_t ${name}_excess(const unsigned char *bytes, uint64_t slack) {
    const uint64_t fields = ${name}_load(bytes, 8u);
    return fields | (fields + slack);
}

static inline bool ${name}_eight_in_range(const ${name}_event *events) {
    const unsigned char *const bytes = (const unsigned char *)events;
    ${excess}
    return (excess & 0x8080808080808080u) == 0u;
}

