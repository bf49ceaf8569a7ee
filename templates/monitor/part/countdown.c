/* left S[0..b] right, in steps: for how many more steps it holds. `width` is b + 1. */
static inline bool ${name}_countdown(uint32_t *remaining, bool left, bool right, uint32_t width) {
    const uint32_t later = *remaining - ((*remaining > 0u) ? 1u : 0u);
    *remaining = ${name}_only(right, width) | ${name}_only(left && !right, later);
    return *remaining > 0u;
}

