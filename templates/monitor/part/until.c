/* left U[from..to] right, in steps. It answers the steps that leave `unanswered`, and fails for the
 * others that leave `open`. */
static inline void ${name}_until(${name}_window *window, bool left, bool right, uint32_t from, uint32_t to) {
    const uint32_t before = window->open + 1u;
    const uint32_t unanswered = before - ${name}_only(right, (before > from) ? (before - from) : 0u);
    window->open = ${name}_only(left, (unanswered < to) ? unanswered : to);
    window->unanswered = unanswered;
}

