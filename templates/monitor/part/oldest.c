/* left S[from..] right, in time or in steps. */
static inline bool ${name}_oldest(${name}_stamp *oldest, int64_t now, bool left, bool right, uint64_t from) {
    const bool kept = left && oldest->set;
    oldest->time = kept ? oldest->time : now;
    oldest->set = kept || right;
    return oldest->set && (${name}_elapsed(now, oldest->time) >= from);
}

