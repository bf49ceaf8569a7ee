/* Adds some steps, of which this is the last. */
static inline void ${name}_count(${name}_tally *tally, uint64_t count, uint64_t step, int64_t time) {
    tally->count += count;
    if (step > tally->last.step) {
        tally->last.step = step;
        ${keep_time}
    }
    ${hook}
}

