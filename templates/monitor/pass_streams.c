/* This pass keeps a state as the place of its cell in a row, in bytes: some processors take a cycle
 * longer for a load whose index must be scaled. */
static inline size_t ${name}_look_up_${n}(size_t state, const ${name}_event *e, bool *in_range) {
    size_t next = state;
    if (${name}_in_range(e)) {
        const ${cell_type} *const row = ${name}_after_${n}[${name}_class_${n}(e)];
        ${cell_type} cell;
#if defined(__GNUC__)
        (void)__builtin_memcpy(&cell, &((const unsigned char *)row)[state], sizeof(cell));
#else
        cell = row[state / sizeof(cell)];
#endif
        next = cell;
    } else {
        *in_range = false;
    }
    return next;
}

static size_t ${name}_alone_${n}(size_t start, const ${name}_event *events, size_t count, bool *in_range) {
    size_t state = start;
    bool ok = *in_range;
    for (size_t i = 0u; i < count; i++) {
        state = ${name}_look_up_${n}(state, &events[i], &ok);
    }
    *in_range = ok;
    return state;
}

/* Guesses the state after 64 events from the state long before them: automata tend to forget.
 * Verdicts seldom become final, so where one would, the guess starts again. */
static size_t ${name}_guess_${n}(size_t earlier, const ${name}_event *events, bool *in_range) {
    const size_t settled = ${name}_settled_${n}[earlier / sizeof(${cell_type})];
    size_t state = earlier;
    for (size_t i = 0u; i < 64u; i++) {
        const size_t next = ${name}_look_up_${n}(state, &events[i], in_range);
        state = (${name}_settled_${n}[next / sizeof(${cell_type})] == settled) ? next : earlier;
    }
    return state;
}

/* Runs four spans of events at once, the last three from guesses, so that their loads overlap.
 * Keeps the spans up to the first wrong guess, and gives their number. */
static size_t ${name}_streams_${n}(size_t *state, const ${name}_event *events, size_t span, bool *in_range) {
    const size_t guess_b = ${name}_guess_${n}(*state, &events[span - 64u], in_range);
    const size_t guess_c = ${name}_guess_${n}(*state, &events[(2u * span) - 64u], in_range);
    const size_t guess_d = ${name}_guess_${n}(*state, &events[(3u * span) - 64u], in_range);
    size_t a = *state;
    size_t b = guess_b;
    size_t c = guess_c;
    size_t d = guess_d;
    bool ok = *in_range;
    size_t kept;
    for (size_t i = 0u; i < span; i++) {
        a = ${name}_look_up_${n}(a, &events[i], &ok);
        b = ${name}_look_up_${n}(b, &events[span + i], &ok);
        c = ${name}_look_up_${n}(c, &events[(2u * span) + i], &ok);
        d = ${name}_look_up_${n}(d, &events[(3u * span) + i], &ok);
    }
    *in_range = ok;
    if (a != guess_b) {
        *state = a;
        kept = 1u;
    } else if (b != guess_c) {
        *state = b;
        kept = 2u;
    } else if (c != guess_d) {
        *state = c;
        kept = 3u;
    } else {
        *state = d;
        kept = 4u;
    }
    return kept;
}

/* Goes alone until a guess would have been right, and after each poor try for twice as long as
 * before. An automaton that does not forget then costs no more than its table. */
static bool ${name}_pass_${n}(${name}_monitor *m, const ${name}_event *events, size_t count) {
    size_t state = ${name}_enter_${n}(m) * sizeof(${cell_type});
    size_t done = 0u;
    size_t patience = 128u;
    bool guessing = false;
    bool in_range = true;
    while (done < count) {
        const size_t left = count - done;
        if (left < 640u) {
            state = ${name}_alone_${n}(state, &events[done], left, &in_range);
            done = count;
        } else if (guessing) {
            const size_t quarter = left / 4u;
            const size_t span = (quarter < 2000u) ? quarter : 2000u;
            const size_t kept = ${name}_streams_${n}(&state, &events[done], span, &in_range);
            done += kept * span;
            guessing = kept == 4u;
            patience = (kept > 2u) ? 128u : (patience + span);
        } else {
            const size_t earlier = state;
            const size_t span = (patience < left) ? patience : left;
            state = ${name}_alone_${n}(state, &events[done], span, &in_range);
            done += span;
            guessing = ${name}_guess_${n}(earlier, &events[done - 64u], &in_range) == state;
            patience = 2u * span;
        }
    }
    ${name}_leave_${n}(m, state / sizeof(${cell_type}));
    return in_range;
}

