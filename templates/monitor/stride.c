static inline uint64_t ${name}_stride_${n}(const ${name}_event *e) {
    return ${name}_strides_${n}[${letter}];
}

