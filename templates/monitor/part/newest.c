/* left S[0..to] right, in time. */
static inline bool ${name}_newest(${name}_stamp *newest, int64_t now, bool left, bool right, uint64_t to) {
    newest->time = right ? now : newest->time;
    newest->set = right || (left && newest->set);
    return newest->set && (${name}_elapsed(now, newest->time) <= to);
}

