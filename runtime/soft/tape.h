/* The automaton's four routines in floats, read from tapes. */
#ifndef SOFT_TAPE_H
#define SOFT_TAPE_H

#include "ltlfc_circuit.h"
#include "soft/routines.h"

INLINE lanes fetch(const lanes *slots, uint32_t address) {
    return *(const lanes *)(const void *)((const char *)slots +
                                          address * (sizeof(lanes) / LTLFC_SLOT));
}

INLINE lanes term_at(const lanes *slots, const uint32_t *at, size_t factors) {
    return fetch(slots, at[0]) * (factors == 2 ? fetch(slots, at[1]) : splat(1.0f));
}

/* A run of sums. With constant sizes, the tests and the inner loop compile away. */
INLINE void fill_sums(const lanes *slots, const uint32_t *at, size_t terms, size_t factors,
                      lanes *out, const lanes *last) {
    do {
        const uint32_t *const end = at + terms * factors;
        lanes sum = term_at(slots, at, factors);
        at += factors;
        if (terms % 2 == 0) {
            sum += term_at(slots, at, factors);
            at += factors;
        }
        for (; at < end; at += 2 * factors)
            sum = sum + term_at(slots, at, factors) + term_at(slots, at + factors, factors);
        *out = sum;
    } while (++out < last);
}

/* Fills the slots from `out` on, and returns the list of the outputs. */
VECTOR_CODE static const uint32_t *play(const ltlfc_tape *tape, const lanes *slots, lanes *out) {
    const uint32_t *at = tape->words, *const end = at + tape->length;
    while (at < end) {
        const size_t operation = at[0], arity = at[1], count = at[2];
        at += 3;
        if (operation == LTLFC_DOT && arity == 2)
            fill_sums(slots, at, 1, 2, out, out + count);
        else if (operation == LTLFC_DOT && arity == 4)
            fill_sums(slots, at, 2, 2, out, out + count);
        else if (operation == LTLFC_DOT)
            fill_sums(slots, at, arity / 2, 2, out, out + count);
        else if (operation == LTLFC_SUM && arity == 2)
            fill_sums(slots, at, 2, 1, out, out + count);
        else if (operation == LTLFC_SUM)
            fill_sums(slots, at, arity, 1, out, out + count);
        else if (operation == LTLFC_DIFFERENCE)
            for (size_t i = 0; i < count; i++)
                out[i] = fetch(slots, at[2 * i]) - fetch(slots, at[2 * i + 1]);
        else
            for (size_t i = 0; i < count; i++)
                out[i] = if_at_most(fetch(slots, at[4 * i]), fetch(slots, at[4 * i + 1]),
                                    fetch(slots, at[4 * i + 2]), fetch(slots, at[4 * i + 3]));
        at += arity * count;
        out += count;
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
        out[i] = fetch(slots, outputs[i]);
    return outputs + count;
}

INLINE void play_step(const ltlfc_circuit *circuit, lanes *slots, const lanes *q, const lanes *p,
                      lanes *next) {
    lanes *unused = put(put_states(circuit, slots, q), p, circuit->weight_count);
    take(slots, play(&circuit->step, slots, unused), next, circuit->state_count);
}

INLINE void play_step_gradient(const ltlfc_circuit *circuit, lanes *slots, const lanes *q,
                               const lanes *p, lanes *d, lanes *d_p) {
    lanes *unused = put(put_states(circuit, slots, q), p, circuit->weight_count);
    unused = put(unused, d, circuit->state_count);
    const uint32_t *outputs = play(&circuit->step_gradient, slots, unused);
    take(slots, take(slots, outputs, d, circuit->state_count), d_p, circuit->weight_count);
}

INLINE void play_judge(const ltlfc_circuit *circuit, lanes *slots, const lanes *q, lanes *outcome) {
    take(slots, play(&circuit->judge, slots, put_states(circuit, slots, q)), outcome, 2);
}

INLINE void play_judge_gradient(const ltlfc_circuit *circuit, lanes *slots, const lanes *q,
                                const lanes *d_outcome, lanes *d) {
    lanes *unused = put(put_states(circuit, slots, q), d_outcome, 2);
    const uint32_t *outputs = play(&circuit->judge_gradient, slots, unused);
    for (size_t i = 0; i < circuit->state_count; i++)
        d[i] += fetch(slots, outputs[i]);
}

#endif
