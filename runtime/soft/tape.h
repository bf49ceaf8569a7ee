/* The automaton's four routines, read from tapes. */
#ifndef SOFT_TAPE_H
#define SOFT_TAPE_H

#include "ltlfc_circuit.h"
#include "soft/lanes.h"

INLINE lanes sum_of(const lanes *slots, const uint32_t *operands, uint32_t arity) {
    lanes sum = slots[operands[0]] + slots[operands[1]];
    for (uint32_t i = 2; i < arity; i++)
        sum += slots[operands[i]];
    return sum;
}

INLINE lanes dot_of(const lanes *slots, const uint32_t *operands, uint32_t arity) {
    lanes sum = slots[operands[0]] * slots[operands[1]];
    for (uint32_t i = 2; i < arity; i += 2)
        sum += slots[operands[i]] * slots[operands[i + 1]];
    return sum;
}

/* Fills the slots from `out` on, and returns the list of the outputs. */
INLINE const uint32_t *play(const ltlfc_tape *tape, const lanes *slots, lanes *out) {
    const uint32_t *at = tape->words, *const end = at + tape->length;
    while (at < end) {
        const uint32_t operation = at[0], arity = at[1];
        const lanes *const last = out + at[2];
        at += 3;
        if (operation == LTLFC_DOT)
            for (; out < last; at += arity)
                *out++ = dot_of(slots, at, arity);
        else if (operation == LTLFC_SUM)
            for (; out < last; at += arity)
                *out++ = sum_of(slots, at, arity);
        else if (operation == LTLFC_DIFFERENCE)
            for (; out < last; at += 2)
                *out++ = slots[at[0]] - slots[at[1]];
        else
            for (; out < last; at += 4)
                *out++ = if_at_most(slots[at[0]], slots[at[1]], slots[at[2]], slots[at[3]]);
    }
    return end;
}

INLINE lanes *put(lanes *slot, const lanes *inputs, size_t count) {
    for (size_t i = 0; i < count; i++)
        slot[i] = inputs[i];
    return slot + count;
}

/* Every tape starts from the constants and q. */
INLINE lanes *put_states(const ltlfc_circuit *circuit, lanes *slots, const lanes *q) {
    slots[0] = splat(0.0f);
    slots[1] = splat(1.0f);
    return put(slots + 2, q, circuit->state_count);
}

INLINE const uint32_t *take(const lanes *slots, const uint32_t *outputs, lanes *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = slots[outputs[i]];
    return outputs + count;
}

INLINE void step(const ltlfc_circuit *circuit, lanes *slots, const lanes *q, const lanes *p,
                 lanes *next) {
    lanes *unused = put(put_states(circuit, slots, q), p, circuit->width);
    take(slots, play(&circuit->step, slots, unused), next, circuit->state_count);
}

INLINE void step_gradient(const ltlfc_circuit *circuit, lanes *slots, const lanes *q,
                          const lanes *p, lanes *d, lanes *d_p) {
    lanes *unused = put(put_states(circuit, slots, q), p, circuit->width);
    unused = put(unused, d, circuit->state_count);
    const uint32_t *outputs = play(&circuit->step_gradient, slots, unused);
    take(slots, take(slots, outputs, d, circuit->state_count), d_p, circuit->width);
}

INLINE void judge(const ltlfc_circuit *circuit, lanes *slots, const lanes *q, lanes *outcome) {
    take(slots, play(&circuit->judge, slots, put_states(circuit, slots, q)), outcome, 2);
}

INLINE void judge_gradient(const ltlfc_circuit *circuit, lanes *slots, const lanes *q,
                           const lanes *d_outcome, lanes *d) {
    lanes *unused = put(put_states(circuit, slots, q), d_outcome, 2);
    const uint32_t *outputs = play(&circuit->judge_gradient, slots, unused);
    for (size_t i = 0; i < circuit->state_count; i++)
        d[i] += slots[outputs[i]];
}

#define RUN(routine, ...) routine(circuit, space->slots, __VA_ARGS__)

#endif
