/* left S[0..b] right, in steps: for how many more steps it holds. `width` is b + 1. */
static inline bool ${name}_countdown(int32_t *remaining, bool left, bool right, uint32_t width) {
    const int32_t kept = (int32_t)${name}_only(left, (uint32_t)*remaining) - 1;
    const int32_t fresh = (int32_t)${name}_only(right, width);
    *remaining = (kept > fresh) ? kept : fresh;
    return *remaining > 0;
}

