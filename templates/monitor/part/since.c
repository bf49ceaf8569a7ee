/* left S right */
static inline bool ${name}_since(bool *holds, bool left, bool right) {
    const bool kept = *holds;
    *holds = right || (left && kept);
    return *holds;
}

