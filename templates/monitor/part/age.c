/* left S[from..] right, in steps: one more than the age of the oldest `right` that counts. */
static inline bool ${name}_age(uint32_t *age, bool left, bool right, uint32_t from) {
    const uint32_t kept = ${name}_only(left, *age);
    const uint32_t grows = ((kept > 0u) ? 1u : 0u) | (right ? 1u : 0u);
    *age = kept + ${name}_only(kept <= from, grows);
    return *age > from;
}

