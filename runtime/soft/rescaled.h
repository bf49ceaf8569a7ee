/* The exact semantics in wide numbers, for outcomes too unlikely for a float. One scale for all the
 * states would not do: a likely state, such as a sink, would swamp those that lead to the other
 * outcome. So every value carries its own. */
#ifndef SOFT_RESCALED_H
#define SOFT_RESCALED_H

#include "ltlfc_circuit.h"
#include "soft/batch.h"
#include "soft/dispatch.h"
#include "soft/wide.h"

#define CAN_RESCALE

INLINE const Wide *wide_at(const Wide *slots, uint32_t address) {
    return (const Wide *)(const void *)((const char *)slots +
                                        address * (sizeof(Wide) / LTLFC_SLOT));
}

/* Terms of one factor or two; `sign` applies to all but the first. */
INLINE Wide wide_sum(const Wide *slots, const uint32_t *operands, size_t arity, size_t factors,
                     float sign) {
    int_lanes top = splat_int(2 * EXPONENT_OF_ZERO);
    for (size_t i = 0; i < arity; i += factors) {
        const Wide *a = wide_at(slots, operands[i]), *b = wide_at(slots, operands[i + factors - 1]);
        top += positive_part((factors == 2 ? a->exponent + b->exponent : a->exponent) - top);
    }
    lanes sum = splat(0.0f);
    for (size_t i = 0; i < arity; i += factors) {
        const Wide *a = wide_at(slots, operands[i]), *b = wide_at(slots, operands[i + factors - 1]);
        const lanes term = factors == 2 ? a->mantissa * b->mantissa : a->mantissa;
        const int_lanes exponent = factors == 2 ? a->exponent + b->exponent : a->exponent;
        sum += (i ? sign * term : term) * power_of_two(exponent - top);
    }
    return widen(sum, top);
}

/* One run of a tape. Its inputs are q, then p if there is one, then `d_count` gradients. Its first
 * `out_count` outputs go to `out`, and any others to d_p. */
typedef struct {
    const ltlfc_circuit *circuit;
    Wide *slots;
    const ltlfc_tape *tape;
    const Wide *q;
    const lanes *p;
    const Wide *d;
    size_t d_count;
    Wide *out;
    size_t out_count;
    const int_lanes *only; /* the lanes of `out` to write; NULL for all */
    lanes *d_p;
} WidePlay;

/* An exact circuit makes no choices. */
INLINE void wide_instructions(const ltlfc_tape *tape, const Wide *slots, Wide *slot) {
    for (const uint32_t *at = tape->words; at < tape->words + tape->length;) {
        const uint32_t operation = at[0], arity = at[1];
        const Wide *const last = slot + at[2];
        for (at += 3; slot < last; at += arity)
            *slot++ = operation == LTLFC_DOT
                          ? wide_sum(slots, at, arity, 2, 1.0f)
                          : wide_sum(slots, at, arity, 1, operation == LTLFC_SUM ? 1.0f : -1.0f);
    }
}

/* Member by member, because GCC copies a structure in pieces shorter than a vector. */
INLINE void wide_assign(Wide *to, int_lanes mask, const Wide *from) {
    to->mantissa = choose(mask, from->mantissa, to->mantissa);
    to->exponent = choose_int(mask, from->exponent, to->exponent);
}

INLINE void wide_routine(const WidePlay *play, bool native) {
    const size_t states = play->circuit->state_count, width = play->circuit->width;
    const int_lanes all = splat_int(-1);
    Wide *const slots = play->slots, *slot = slots;
    (void)native;
    *slot++ = widen(splat(0.0f), splat_int(0));
    *slot++ = widen(splat(1.0f), splat_int(0));
    for (size_t i = 0; i < states; i++)
        wide_assign(slot++, all, &play->q[i]);
    for (size_t i = 0; play->p && i < width; i++)
        *slot++ = widen(play->p[i], splat_int(0));
    for (size_t i = 0; i < play->d_count; i++)
        wide_assign(slot++, all, &play->d[i]);
    wide_instructions(play->tape, slots, slot);
    const uint32_t *outputs = play->tape->words + play->tape->length;
    for (size_t i = 0; i < play->out_count; i++)
        wide_assign(&play->out[i], play->only ? *play->only : all, wide_at(slots, *outputs++));
    for (size_t i = 0; play->d_p && i < width; i++)
        play->d_p[i] = narrow(*wide_at(slots, *outputs++));
}

DISPATCHED(play_wide, wide_routine, WidePlay)

/* Leaves the states at step t in q + t * stride: a stride of 0 keeps only the latest. */
static void rescaled_run(const ltlfc_circuit *circuit, const Group *group, const lanes *p, Wide *q,
                         size_t stride, Wide *slots, Wide *outcome) {
    const size_t states = circuit->state_count;
    outcome[0] = q[0] = widen(splat(1.0f), splat_int(0));
    outcome[1] = widen(splat(0.0f), splat_int(0));
    for (size_t i = 1; i < states; i++)
        q[i] = outcome[1];
    for (size_t t = 1; t <= group->longest; t++, p += circuit->width, q += stride) {
        play_wide(&(WidePlay){circuit, slots, &circuit->step, q, .p = p, .out = q + stride,
                              .out_count = states});
        if (may_end_at(group, t)) {
            const int_lanes ending = ending_at(group, t);
            play_wide(&(WidePlay){circuit, slots, &circuit->judge, q + stride, .out = outcome,
                                  .out_count = 2, .only = &ending});
        }
    }
}

/* q has room for the states at every step, and for one set more. */
static void rescaled_gradient(const ltlfc_circuit *circuit, const Group *group, const lanes *p,
                              Wide *q, Wide *slots, const lanes *d_log, lanes *d_p) {
    const size_t states = circuit->state_count, width = circuit->width;
    Wide outcome[2], d_outcome[2], *const d = q + (group->longest + 1) * states;
    rescaled_run(circuit, group, p, q, states, slots, outcome);
    for (int i = 0; i < 2; i++) {
        const int_lanes impossible = is_zero(to_bits(outcome[i].mantissa));
        d_outcome[i] = widen(choose(impossible, splat(0.0f), d_log[i] / outcome[i].mantissa),
                             -outcome[i].exponent);
    }
    for (size_t i = 0; i < states; i++)
        d[i] = widen(splat(0.0f), splat_int(0));
    for (size_t t = group->longest; t > 0; t--) {
        if (may_end_at(group, t)) {
            const int_lanes ending = ending_at(group, t);
            play_wide(&(WidePlay){circuit, slots, &circuit->judge_gradient, q + t * states,
                                  .d = d_outcome, .d_count = 2, .out = d, .out_count = states,
                                  .only = &ending});
        }
        play_wide(&(WidePlay){circuit, slots, &circuit->step_gradient, q + (t - 1) * states,
                              .p = p + (t - 1) * width, .d = d, .d_count = states, .out = d,
                              .out_count = states, .d_p = d_p + (t - 1) * width});
    }
}

#endif
