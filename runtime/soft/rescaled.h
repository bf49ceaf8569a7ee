/* The exact semantics in wide numbers, for outcomes too unlikely for a float. One scale for all the
 * states would not do: a likely state, such as a sink, would swamp those that lead to the other
 * outcome. So every value carries its own. */
#ifndef SOFT_RESCALED_H
#define SOFT_RESCALED_H

#include "ltlfc_circuit.h"
#include "soft/batch.h"
#include "soft/wide.h"

/* Terms of one factor or two; `sign` applies to all but the first. */
INLINE Wide wide_sum(const Wide *slots, const uint32_t *operands, uint32_t arity, uint32_t factors,
                     float sign) {
    int_lanes top = splat_int(2 * EXPONENT_OF_ZERO);
    for (uint32_t i = 0; i < arity; i += factors) {
        const Wide *a = &slots[operands[i]], *b = &slots[operands[i + factors - 1]];
        top = larger(top, factors == 2 ? a->exponent + b->exponent : a->exponent);
    }
    lanes sum = splat(0.0f);
    for (uint32_t i = 0; i < arity; i += factors) {
        const Wide *a = &slots[operands[i]], *b = &slots[operands[i + factors - 1]];
        const lanes term = factors == 2 ? a->mantissa * b->mantissa : a->mantissa;
        const int_lanes exponent = factors == 2 ? a->exponent + b->exponent : a->exponent;
        sum += (i ? sign * term : term) * power_of_two(exponent - top);
    }
    return widen(sum, top);
}

/* The tape's inputs are q, `width` probabilities and `d_count` gradients. Returns the list of its
 * outputs. An exact circuit makes no choices. */
INLINE const uint32_t *play_wide(const ltlfc_tape *tape, Wide *slots, const Wide *q, size_t states,
                                 const lanes *p, size_t width, const Wide *d, size_t d_count) {
    Wide *out = slots;
    *out++ = widen(splat(0.0f), splat_int(0));
    *out++ = widen(splat(1.0f), splat_int(0));
    for (size_t i = 0; i < states; i++)
        *out++ = q[i];
    for (size_t i = 0; i < width; i++)
        *out++ = widen(p[i], splat_int(0));
    for (size_t i = 0; i < d_count; i++)
        *out++ = d[i];
    const uint32_t *at = tape->words, *const end = at + tape->length;
    while (at < end) {
        const uint32_t operation = at[0], arity = at[1];
        const Wide *const last = out + at[2];
        for (at += 3; out < last; at += arity)
            *out++ = operation == LTLFC_DOT
                         ? wide_sum(slots, at, arity, 2, 1.0f)
                         : wide_sum(slots, at, arity, 1, operation == LTLFC_SUM ? 1.0f : -1.0f);
    }
    return end;
}

INLINE void wide_assign(Wide *to, int_lanes mask, Wide from) {
    to->mantissa = choose(mask, from.mantissa, to->mantissa);
    to->exponent = CHOOSE(mask, from.exponent, to->exponent);
}

/* Leaves the states at step t in q + t * stride: a stride of 0 keeps only the latest. */
INLINE void rescaled_run(const ltlfc_circuit *circuit, const Group *group, const lanes *p, Wide *q,
                         size_t stride, Wide *slots, Wide *outcome) {
    const size_t states = circuit->state_count, width = circuit->width;
    for (size_t i = 0; i < states; i++)
        q[i] = widen(splat(i == 0 ? 1.0f : 0.0f), splat_int(0));
    outcome[0] = q[0];
    outcome[1] = widen(splat(0.0f), splat_int(0));
    for (size_t t = 1; t <= group->longest; t++, p += width) {
        const uint32_t *outputs = play_wide(&circuit->step, slots, q, states, p, width, NULL, 0);
        q += stride;
        for (size_t i = 0; i < states; i++)
            q[i] = slots[outputs[i]];
        if (may_end_at(group, t)) {
            outputs = play_wide(&circuit->judge, slots, q, states, NULL, 0, NULL, 0);
            for (int i = 0; i < 2; i++)
                wide_assign(&outcome[i], ending_at(group, t), slots[outputs[i]]);
        }
    }
}

/* q has room for the states at every step, and for one set more. */
INLINE void rescaled_gradient(const ltlfc_circuit *circuit, const Group *group, const lanes *p,
                              Wide *q, Wide *slots, const lanes *d_log, lanes *d_p) {
    const size_t states = circuit->state_count, width = circuit->width;
    Wide d_outcome[2], *const d = q + (group->longest + 1) * states;
    rescaled_run(circuit, group, p, q, states, slots, d_outcome);
    for (int i = 0; i < 2; i++) {
        const Wide outcome = d_outcome[i];
        d_outcome[i] =
            widen(choose(outcome.mantissa == splat(0.0f), splat(0.0f), d_log[i] / outcome.mantissa),
                  -outcome.exponent);
    }
    for (size_t i = 0; i < states; i++)
        d[i] = widen(splat(0.0f), splat_int(0));
    for (size_t t = group->longest; t > 0; t--) {
        const uint32_t *outputs;
        if (may_end_at(group, t)) {
            outputs = play_wide(&circuit->judge_gradient, slots, q + t * states, states, NULL, 0,
                                d_outcome, 2);
            for (size_t i = 0; i < states; i++)
                wide_assign(&d[i], ending_at(group, t), slots[outputs[i]]);
        }
        outputs = play_wide(&circuit->step_gradient, slots, q + (t - 1) * states, states,
                            p + (t - 1) * width, width, d, states);
        for (size_t i = 0; i < states; i++)
            d[i] = slots[outputs[i]];
        for (size_t i = 0; i < width; i++)
            d_p[(t - 1) * width + i] = narrow(slots[outputs[states + i]]);
    }
}

#define CAN_RESCALE

#endif
