/* The weighted sum of four to eight neighbouring fields, which one product leaves in its top byte. */
static inline size_t ${name}_weigh(const ${name}_event *e, size_t offset, size_t count, uint64_t weights) {
    const unsigned char *const bytes = &((const unsigned char *)e)[offset];
    const size_t rest = count - 4u;
    const uint64_t fields = (count == 8u) ? ${name}_load(bytes, 8u)
        : (${name}_load(bytes, 4u) | (${name}_load(&bytes[rest], 4u) << (8u * rest)));
    return (size_t)((fields * weights) >> 56u);
}

