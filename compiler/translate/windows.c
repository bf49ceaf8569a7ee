#include "translate/windows.h"

enum {
    MAX_FLAT_WIDTH = 32,   /* a wider window ahead is a counter */
    MAX_FLAT_DELAY = 1024, /* see term_ahead */
    COUNTER_BITS = 17,     /* of a counter that looks ahead: enough for any window */
};

static Term shifted(Terms *terms, Operator shift, uint64_t steps, Term operand) {
    for (uint64_t step = 0; step < steps && !terms->budget->stop; step++)
        operand = term_shift(terms, shift, operand);
    return operand;
}

static Term keep_whole(Terms *terms, Term term) {
    terms->traits.items[term_index(term)].window = true;
    return term;
}

/* A flat disjunction of X[n], so that windows that overlap imply each other propositionally. */
static Term flat_window(Terms *terms, uint64_t from, uint64_t to, Term operand) {
    Term window = operand = shifted(terms, OP_NEXT, from, operand);
    for (uint64_t step = from; step < to && !terms->budget->stop; step++) {
        operand = term_shift(terms, OP_NEXT, operand);
        window = keep_whole(terms, term_or(terms, window, operand));
    }
    return window;
}

static uint32_t bit_count(uint32_t number) {
    return 32 - (uint32_t)__builtin_clz(number);
}

/* A number that is `full` where the operand holds, and otherwise one less than at the next or the
 * previous step, down to 0. Returns its lowest bit; the others follow it. */
static Term countdown(Terms *terms, Operator shift, uint32_t full, Term operand) {
    uint32_t key = 2 * full + (shift == OP_NEXT), bits = bit_count(full);
    Term lowest;
    if (pair_map_get(&terms->counters, operand, key, &lowest))
        return lowest;
    Traits like = term_traits(terms, operand);
    like.past |= shift == OP_YESTERDAY;
    lowest = term_recursive_group(terms, bits, like);
    Term running = TERM_FALSE, borrow = TERM_TRUE;
    for (uint32_t bit = 0; bit < bits && !terms->budget->stop; bit++)
        running = term_or(terms, running, term_shift(terms, shift, lowest + 2 * bit));
    for (uint32_t bit = 0; bit < bits && !terms->budget->stop; bit++) {
        Term before = term_shift(terms, shift, lowest + 2 * bit);
        Term less = term_and(terms, running, term_xor(terms, before, borrow));
        borrow = term_and(terms, borrow, term_not(before));
        term_define(terms, lowest + 2 * bit,
                    full >> bit & 1 ? term_or(terms, operand, less)
                                    : term_and(terms, term_not(operand), less));
    }
    pair_map_put(terms->budget, &terms->counters, operand, key, lowest);
    return lowest;
}

/* Whether the operand holds within `width` steps of now. Windows ahead share one counter, so that
 * the shorter implies the longer. One that looks back stops where its own window does, because
 * each of its values is a state. */
static Term counted_window(Terms *terms, Operator shift, uint32_t width, Term operand) {
    if (width == 0 || operand == TERM_FALSE || operand == TERM_TRUE)
        return operand;
    uint32_t full = shift == OP_NEXT ? (1u << COUNTER_BITS) - 1 : width + 1, least = full - width;
    Term lowest = countdown(terms, shift, full, operand), enough = TERM_TRUE;
    for (uint32_t bit = 0; bit < bit_count(full) && !terms->budget->stop; bit++)
        enough = (least >> bit & 1 ? term_and : term_or)(terms, enough, lowest + 2 * bit);
    return keep_whole(terms, enough);
}

/* With the delay inside the counter, the windows of nearby steps still imply each other. Each state
 * then spells out the delayed steps, which a long delay cannot afford. */
static Term term_ahead(Terms *terms, uint64_t from, uint64_t to, Term operand) {
    uint32_t width = (uint32_t)(to - from);
    if (width <= MAX_FLAT_WIDTH)
        return flat_window(terms, from, to, operand);
    uint64_t inside = from <= MAX_FLAT_DELAY ? from : 0;
    Term window = counted_window(terms, OP_NEXT, width, shifted(terms, OP_NEXT, inside, operand));
    return shifted(terms, OP_NEXT, from - inside, window);
}

static Term term_within(Terms *terms, Operator shift, uint64_t from, uint64_t to, Term operand) {
    if (shift == OP_NEXT)
        return term_ahead(terms, from, to, operand);
    return shifted(terms, shift, from,
                   counted_window(terms, shift, (uint32_t)(to - from), operand));
}

/* With no upper end: at each of the nearest `from` steps, the span goes on to another. */
static Term term_beyond(Terms *terms, Operator shift, Term a, uint64_t from, Term b) {
    Term span = term_span(terms, shift == OP_NEXT ? OP_UNTIL : OP_SINCE, a, b);
    if (from == 0)
        return span;
    Term goes_on = term_and(terms, a, term_shift(terms, shift, span));
    return term_not(term_within(terms, shift, 0, from - 1, term_not(goes_on)));
}

Term term_window(Terms *terms, Operator shift, Term a, uint64_t from, uint64_t to, Term b) {
    if (to == UNBOUNDED || b == TERM_TRUE)
        return term_beyond(terms, shift, a, from, b);
    Term near = term_within(terms, shift, from, to, b);
    return a == TERM_TRUE ? near : term_and(terms, term_beyond(terms, shift, a, from, b), near);
}
