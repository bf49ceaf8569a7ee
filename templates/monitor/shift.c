/* The low six bits of `at` say where the state's field is, and a shift brings the next ones down:
 * no load waits for the step before it. */
static inline uint64_t ${name}_shift_${n}(uint64_t at, uint64_t word) {
    return word >> (at & 63u);
}

