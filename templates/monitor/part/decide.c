/* Gives a value to the steps from `done` on, but for the last `kept` before `read`. */
static inline uint32_t ${name}_decide(uint16_t *row, uint32_t mask, uint32_t done, uint32_t read, uint32_t kept, bool value) {
    uint32_t at = done;
    while ((read - at) > kept) {
        ${name}_put(row, at & mask, value);
        at++;
    }
    return at;
}

