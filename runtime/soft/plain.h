/* A group in plain floats: all of the fuzzy semantics, and exact outcomes that floats can hold. */
#ifndef SOFT_PLAIN_H
#define SOFT_PLAIN_H

#include "soft/tape.h"
#include "soft/weights.h"

/* Calls one of the circuit's routines, compiled if it can. */
#define RUN(sweep, routine, ...)                                 \
    ((sweep)->routines ? (sweep)->routines->routine(__VA_ARGS__) \
                       : play_##routine((sweep)->circuit, (lanes *)(sweep)->slots, __VA_ARGS__))

/* A fuzzy truth below this counts as this, so that its logarithm is finite. */
#define LEAST_TRUTH 1e-30f

INLINE lanes *plain_states(const Sweep *sweep, size_t t) {
    return (lanes *)sweep->q + t * sweep->circuit->state_count;
}

VECTOR_CODE static void run_plainly(const Sweep *sweep) {
    const Group *group = &sweep->group;
    lanes rejection = splat(1.0f), acceptance = splat(0.0f);
    for (size_t i = 0; i < sweep->circuit->state_count; i++)
        plain_states(sweep, 0)[i] = splat(i == 0 ? 1.0f : 0.0f);
    for (size_t t = 1; t <= group->longest; t++) {
        RUN(sweep, step, plain_states(sweep, t - 1),
            sweep->p + (t - 1) * sweep->circuit->weight_count, plain_states(sweep, t));
        if (any_end_at(group, t)) {
            lanes outcome[2];
            RUN(sweep, judge, plain_states(sweep, t), outcome);
            rejection = choose(ending_at(group, t), outcome[0], rejection);
            acceptance = choose(ending_at(group, t), outcome[1], acceptance);
        }
    }
    sweep->record->outcome[0] = rejection;
    sweep->record->outcome[1] = acceptance;
}

/* Underflow loses at most 2^-126 of probability an operation, which cannot show in an outcome of
 * 2^-80 or more. */
INLINE bool floats_sufficed(const Sweep *sweep) {
    const lanes *outcome = sweep->record->outcome;
    const int_lanes fits = MASK(outcome[0] >= 0x1p-80f) & MASK(outcome[0] <= 0x1p20f) &
                           MASK(outcome[1] >= 0x1p-80f) & MASK(outcome[1] <= 0x1p20f);
    return !any_lane(~fits & having_step(&sweep->group, 0));
}

INLINE Wide finite_truth(lanes truth) {
    return wide_of(maximum(splat(LEAST_TRUTH), truth));
}

/* From the gradient of a truth's logarithm to that of the truth. */
INLINE lanes through_logarithm(lanes d_log, lanes truth) {
    return keep_where(~MASK(truth <= LEAST_TRUTH), d_log / truth);
}

/* The logarithms of the truths after each step. */
VECTOR_CODE static void report_truths(const Sweep *sweep) {
    lanes *out = sweep->results;
    for (size_t t = 1; t <= sweep->group.longest; t++) {
        const lanes *truths = plain_states(sweep, t);
        if (sweep->query->question == LTLFC_PREFIXES) {
            RUN(sweep, judge, truths, out);
            truths = out;
        }
        for (size_t i = 0; i < sweep->class_count; i++)
            *out++ = logarithm(finite_truth(truths[i]));
    }
}

/* Adds what the results after t steps give to d, the gradient of the states. */
INLINE void seed_plainly(const Sweep *sweep, size_t t, lanes *d) {
    const ltlfc_question question = sweep->query->question;
    const lanes *q = plain_states(sweep, t);
    const lanes *d_logs =
        sweep->results + (question == LTLFC_OUTCOME ? 0 : (t - 1) * sweep->class_count);
    if (question == LTLFC_STATES) {
        for (size_t i = 0; i < sweep->class_count; i++)
            d[i] += through_logarithm(d_logs[i], q[i]);
    } else if (question == LTLFC_PREFIXES || any_end_at(&sweep->group, t)) {
        const int_lanes reported =
            question == LTLFC_PREFIXES ? splat_int(-1) : ending_at(&sweep->group, t);
        lanes outcome[2];
        RUN(sweep, judge, q, outcome);
        for (int i = 0; i < 2; i++)
            outcome[i] = keep_where(reported, through_logarithm(d_logs[i], outcome[i]));
        RUN(sweep, judge_gradient, q, outcome, d);
    }
}

/* From the gradient in `results` to d_x. */
VECTOR_CODE static void run_back_plainly(const Sweep *sweep) {
    const size_t count = sweep->circuit->weight_count;
    const bool straight = passes_straight_back(sweep);
    lanes *const d = (lanes *)sweep->d;
    for (size_t i = 0; i < sweep->circuit->state_count; i++)
        d[i] = splat(0.0f);
    for (size_t t = sweep->group.longest; t-- > 0;) {
        seed_plainly(sweep, t + 1, d);
        RUN(sweep, step_gradient, plain_states(sweep, t), sweep->p + t * count, d,
            straight ? sweep->d_x + t * count : sweep->d_p);
        if (!straight)
            unweigh(sweep, t);
    }
}

#endif
