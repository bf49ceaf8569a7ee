/* Adds some steps that are later than any so far, of which this is the last. */
static inline void ${name}_count_on(${name}_tally *tally, uint64_t count, uint64_t step, int64_t time) {
    tally->count += count;
    tally->last.step = step;
    ${keep_time}
    ${hook}
}

