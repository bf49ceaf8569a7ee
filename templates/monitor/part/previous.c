/* Y right */
static inline bool ${name}_previous(bool *kept, bool right) {
    const bool before = *kept;
    *kept = right;
    return before;
}

