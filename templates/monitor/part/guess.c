/* Both give false if the guess proves wrong. */
static inline bool ${name}_test_guess(${name}_guess *guess, bool left, bool right) {
    const bool tested = guess->open && (right || !left);
    guess->open = guess->open && !tested;
    return !tested || (guess->holds == right);
}

static inline bool ${name}_renew_guess(${name}_guess *guess, bool holds) {
    const bool agrees = !guess->open || (guess->holds == holds);
    guess->open = true;
    guess->holds = holds;
    return agrees;
}

