/* `at` is four times the state, and a rotation by it brings down four times the next one: no load
 * waits for the step before it. */
static inline uint64_t ${name}_shift_${n}(uint64_t at, uint64_t word) {
    return ((word >> at) | (word << ((0u - at) & 63u))) & 60u;
}

