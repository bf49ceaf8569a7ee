/* What `right` was `delay` steps before step `at`, if `left` has held ever since. `run` counts
 * those steps, and the ring has mask + 1 bits. */
static inline bool ${name}_delay(uint32_t *recent, uint16_t *ring, uint32_t mask, uint32_t *run, uint32_t at, bool left, bool right, uint32_t delay) {
    const uint32_t step = (at - delay) & mask;
    *recent = ${name}_remember(*recent, right);
    ring[(at & mask) / 16u] = (uint16_t)*recent;
    *run = ${name}_only(left, *run + ((*run < delay) ? 1u : 0u));
    return ${name}_only(${name}_recall(*recent, ring[step / 16u], step, delay), *run) == delay;
}

