typedef char ${name}_bool_is_one_byte[(sizeof(bool) == 1u) ? 1 : -1];

/* Four neighbouring Booleans as the bits of a number: one load, and a product that gathers them. */
static inline size_t ${name}_four(const ${name}_event *e, size_t offset) {
    const unsigned char *const bytes = &((const unsigned char *)e)[offset];
    const uint32_t spread = (uint32_t)bytes[0] | ((uint32_t)bytes[1] << 8u) |
                            ((uint32_t)bytes[2] << 16u) | ((uint32_t)bytes[3] << 24u);
    const uint32_t gathered = spread * 0x10204080u;
    return gathered >> 28u;
}

