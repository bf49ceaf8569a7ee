/* What `right` was `delay` steps before step `at`, if `left` has held ever since. `run` counts
 * those steps, and the ring has mask + 1 bits. */
static inline bool ${name}_delay(uint16_t *ring, uint32_t mask, uint32_t *run, uint32_t at, bool left, bool right, uint32_t delay) {
    const bool earlier = ${name}_get(ring, (at - delay) & mask);
    ${name}_put(ring, at & mask, right);
    *run = ${name}_only(left, *run + ((*run < delay) ? 1u : 0u));
    return (*run == delay) && earlier;
}

