/* Events of one class do the same in every state. */
static inline size_t ${name}_class_${n}(const ${name}_event *e) {
    ${body}
}

