static inline size_t ${name}_enter_${n}(const ${name}_monitor *m) {
    return m->state[${first}];
}

static inline void ${name}_leave_${n}(${name}_monitor *m, size_t state) {
    m->state[${first}] = (${state_type})state;
}

