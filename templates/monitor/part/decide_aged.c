/* Gives a value to the steps from `done` to before `read` that are at least this old. */
static inline uint32_t ${name}_decide_aged(uint16_t *row, const int64_t *times, uint32_t mask, uint32_t done, uint32_t read, int64_t now, uint64_t age, bool value) {
    uint32_t at = done;
    while ((at != read) && (${name}_elapsed(now, times[at & mask]) >= age)) {
        ${name}_put(row, at & mask, value);
        at++;
    }
    return at;
}

