/* The exact step's tape in wide numbers: forwards, and backwards for its gradient. */
#ifndef SOFT_WIDE_TAPE_H
#define SOFT_WIDE_TAPE_H

#include "soft/weights.h"

INLINE Wide *wide_at(Wide *slots, uint32_t address) {
    return (Wide *)(void *)((char *)slots + address * (sizeof(Wide) / LTLFC_SLOT));
}

/* A term has one factor or two. */
INLINE lanes term_mantissa(Wide *slots, const uint32_t *at, size_t factors) {
    const lanes first = wide_at(slots, at[0])->mantissa;
    return first * (factors == 2 ? wide_at(slots, at[1])->mantissa : splat(1.0f));
}

INLINE int_lanes term_exponent(Wide *slots, const uint32_t *at, size_t factors) {
    const int_lanes first = wide_at(slots, at[0])->exponent;
    return first + (factors == 2 ? wide_at(slots, at[1])->exponent : splat_int(0));
}

INLINE int_lanes top_exponent(Wide *slots, const uint32_t *at, size_t arity, size_t factors) {
    int_lanes top = term_exponent(slots, at, factors);
    for (size_t i = factors; i < arity; i += factors)
        top = higher(top, term_exponent(slots, at + i, factors));
    return top;
}

INLINE lanes aligned_term(Wide *slots, const uint32_t *at, size_t factors, int_lanes top) {
    return align_to(term_mantissa(slots, at, factors), term_exponent(slots, at, factors), top);
}

/* A run of sums; with `best`, of their largest terms. With constant sizes, loops compile away. */
INLINE void fill_wide_sums(Wide *slots, const uint32_t *at, size_t arity, size_t factors, bool best,
                           Wide *out, const Wide *last) {
    for (; out < last; out++, at += arity) {
        const int_lanes top = top_exponent(slots, at, arity, factors);
        lanes sum = arity == factors ? term_mantissa(slots, at, factors)
                                     : aligned_term(slots, at, factors, top);
        for (size_t i = factors; i < arity; i += factors) {
            const lanes term = aligned_term(slots, at + i, factors, top);
            if (best)
                sum = maximum(sum, term);
            else
                sum += term;
        }
        set_wide(out, widen(sum, top));
    }
}

INLINE Wide *wide_states(const Sweep *sweep, size_t t) {
    return (Wide *)sweep->q + t * sweep->trellis.position_count;
}

INLINE size_t first_weight_slot(const Sweep *sweep) {
    return (size_t)sweep->trellis.first_position + sweep->trellis.position_count;
}

INLINE const uint32_t *step_outputs(const Sweep *sweep) {
    return sweep->trellis.step.words + sweep->trellis.step.length;
}

/* The two factors of each variable's prior, as stay.h uses them. The first step has none. */
INLINE void put_priors(const Sweep *sweep, size_t t) {
    const float stay = sweep->query->stay;
    for (size_t i = 0; i < sweep->automaton->variable_count; i++) {
        const ltlfc_variable *variable = &sweep->automaton->variables[i];
        if (!is_remembered(variable))
            continue;
        const float change = t ? odds_of_change(variable, stay) : 1.0f;
        float keep = t ? stay : 1.0f;
        if (tends_to_stay(variable, stay) && sweep->query->question != LTLFC_DECODE)
            keep -= change;
        set_wide(&sweep->slots[2 + 2 * i], wide_of(splat(keep)));
        set_wide(&sweep->slots[3 + 2 * i], wide_of(splat(change)));
    }
}

/* Plays the first `length` words of the tape for step t. */
VECTOR_CODE static void play_widely(const Sweep *sweep, size_t t, size_t length) {
    const bool best = sweep->query->question == LTLFC_DECODE;
    Wide *const slots = sweep->slots;
    const Wide *q = wide_states(sweep, t);
    clear_wides(slots, 1);
    set_wide(&slots[1], wide_of(splat(1.0f)));
    if (sweep->trellis.state_of)
        put_priors(sweep, t);
    for (size_t i = 0; i < sweep->trellis.position_count; i++)
        copy_wide(&slots[sweep->trellis.first_position + i], &q[i]);
    Wide *out = slots + first_weight_slot(sweep);
    weigh_widely(sweep, sweep->x + t * sweep->automaton->width, out);
    out += sweep->circuit->weight_count;
    for (const uint32_t *at = sweep->trellis.step.words, *const end = at + length; at < end;) {
        const size_t operation = at[0], arity = at[1], count = at[2];
        at += 3;
        if (operation == LTLFC_DOT && arity == 2)
            fill_wide_sums(slots, at, 2, 2, best, out, out + count);
        else if (operation == LTLFC_DOT && arity == 4)
            fill_wide_sums(slots, at, 4, 2, best, out, out + count);
        else if (operation == LTLFC_DOT)
            fill_wide_sums(slots, at, arity, 2, best, out, out + count);
        else
            fill_wide_sums(slots, at, arity, 1, best, out, out + count);
        at += arity * count;
        out += count;
    }
}

INLINE void step_widely(const Sweep *sweep, size_t t) {
    Wide *const next = wide_states(sweep, t + 1);
    const uint32_t *outputs = step_outputs(sweep);
    play_widely(sweep, t, sweep->trellis.step.length);
    for (size_t i = 0; i < sweep->trellis.position_count; i++)
        copy_wide(&next[i], wide_at(sweep->slots, outputs[i]));
}

/* Instructions of one shape. */
typedef struct {
    const uint32_t *operands;
    size_t factors, arity, count;
} Run;

INLINE Run run_at(const Sweep *sweep, size_t index) {
    const uint32_t *const header = sweep->trellis.step.words + sweep->runs[index];
    const Run run = {header + 3, header[0] == LTLFC_DOT ? 2 : 1, header[1], header[2]};
    return run;
}

INLINE lanes *lanes_at(lanes *slots, uint32_t address) {
    return (lanes *)(void *)((char *)slots + address * (sizeof(lanes) / LTLFC_SLOT));
}

/* From the gradients of a run's mantissas, which start at slot `first`, to its operands'. */
INLINE void pass_run_back(const Sweep *sweep, Run run, size_t factors, size_t first) {
    Wide *const slots = sweep->slots;
    lanes *const d = (lanes *)sweep->d_slots;
    const uint32_t constants = LTLFC_SLOT * sweep->trellis.first_position;
    for (size_t index = run.count; index-- > 0;) {
        const lanes seed = d[first + index];
        const Wide *const out = &slots[first + index];
        /* A result of 0 has no gradient, and no exponent to shift its terms to. */
        const int_lanes top =
            choose_int(MASK(out->mantissa != 0.0f), out->exponent, splat_int(-EXPONENT_OF_ZERO));
        const uint32_t *at = run.operands + index * run.arity;
        for (const uint32_t *const end = at + run.arity; at < end; at += factors) {
            const uint32_t a = at[0], b = at[factors - 1];
            const lanes share = align_to(seed, term_exponent(slots, at, factors), top);
            if (factors == 1) {
                *lanes_at(d, a) += share;
                continue;
            }
            *lanes_at(d, a) += share * wide_at(slots, b)->mantissa;
            if (b >= constants)
                *lanes_at(d, b) += share * wide_at(slots, a)->mantissa;
        }
    }
}

/* Turns d from the gradient of the positions' mantissas after step t into that before it. Each is
 * a share of the result, so that a float holds all of it that matters. */
VECTOR_CODE static void step_back_widely(const Sweep *sweep, size_t t) {
    const Trellis *trellis = &sweep->trellis;
    const uint32_t *outputs = step_outputs(sweep);
    lanes *const d = (lanes *)sweep->d, *const d_slots = (lanes *)sweep->d_slots;
    size_t slot = trellis->step.slot_count;
    play_widely(sweep, t, trellis->step.inner_length);
    for (size_t i = 0; i < slot; i++)
        d_slots[i] = splat(0.0f);
    for (size_t i = 0; i < trellis->position_count; i++) {
        copy_wide(wide_at(sweep->slots, outputs[i]), &wide_states(sweep, t + 1)[i]);
        *lanes_at(d_slots, outputs[i]) += d[i];
    }
    for (size_t index = sweep->run_count; index-- > 0;) {
        const Run run = run_at(sweep, index);
        slot -= run.count;
        if (run.factors == 2)
            pass_run_back(sweep, run, 2, slot);
        else
            pass_run_back(sweep, run, 1, slot);
    }
    for (size_t i = 0; i < trellis->position_count; i++)
        d[i] = d_slots[trellis->first_position + i];
    const Wide *const p = sweep->slots + first_weight_slot(sweep);
    for (size_t k = 0; k < sweep->circuit->weight_count; k++) {
        sweep->wide_d_p[k].mantissa = d_slots[first_weight_slot(sweep) + k];
        sweep->wide_d_p[k].exponent = -p[k].exponent;
    }
    unweigh_widely(sweep, t, p, sweep->wide_d_p);
}

/* The same with d in wide numbers, which takes twice as long. The gradient by a probability of 0,
 * or nearly 0, needs it: there the smallest share of the result counts. */
VECTOR_CODE static void step_back_exactly(const Sweep *sweep, size_t t) {
    const Trellis *trellis = &sweep->trellis;
    const uint32_t *outputs = step_outputs(sweep);
    Wide *const slots = sweep->slots, *const d = sweep->d_slots;
    const Wide *d_out = d + trellis->step.slot_count;
    play_widely(sweep, t, trellis->step.inner_length);
    clear_wides(d, trellis->step.slot_count);
    for (size_t i = 0; i < trellis->position_count; i++)
        add_to_wide(wide_at(d, outputs[i]), sweep->d[i].mantissa, sweep->d[i].exponent);
    for (size_t runs_left = sweep->run_count; runs_left > 0; runs_left--) {
        const Run run = run_at(sweep, runs_left - 1);
        for (size_t index = run.count; index-- > 0;) {
            const uint32_t *const at = run.operands + index * run.arity;
            d_out--;
            const Wide seed = widen(d_out->mantissa, d_out->exponent);
            for (size_t i = 0; i < run.arity; i++) {
                const Wide *other = run.factors == 2 ? wide_at(slots, at[i ^ 1]) : &slots[1];
                add_to_wide(wide_at(d, at[i]), seed.mantissa * other->mantissa,
                            seed.exponent + other->exponent);
            }
        }
    }
    for (size_t i = 0; i < trellis->position_count; i++)
        copy_wide(&sweep->d[i], &d[trellis->first_position + i]);
    unweigh_widely(sweep, t, slots + first_weight_slot(sweep), d + first_weight_slot(sweep));
}

#endif
