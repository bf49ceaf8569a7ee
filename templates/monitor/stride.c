/* Reads whole events with one load; any bytes after them have no weight. */
static inline uint64_t ${name}_stride_${n}(const ${name}_event *e) {
    return ${name}_${stride_table}_${n}[${letter}];
}

