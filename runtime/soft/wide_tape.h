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

/* Turns d from the gradient of the positions after step t into that of those before it. */
VECTOR_CODE static void step_back_widely(const Sweep *sweep, size_t t) {
    const Trellis *trellis = &sweep->trellis;
    const uint32_t *outputs = step_outputs(sweep), constants = LTLFC_SLOT * trellis->first_position;
    Wide *const slots = sweep->slots, *const d = sweep->d_slots;
    const Wide *d_out = d + trellis->step.slot_count;
    play_widely(sweep, t, trellis->step.inner_length);
    clear_wides(d, trellis->step.slot_count);
    for (size_t i = 0; i < trellis->position_count; i++)
        add_to_wide(wide_at(d, outputs[i]), sweep->d[i].mantissa, sweep->d[i].exponent);
    for (size_t run = sweep->run_count; run-- > 0;) {
        const uint32_t *const header = trellis->step.words + sweep->runs[run];
        const size_t arity = header[1];
        for (size_t index = header[2]; index-- > 0;) {
            const uint32_t *at = header + 3 + index * arity, *const end = at + arity;
            d_out--;
            const Wide seed = widen(d_out->mantissa, d_out->exponent);
            for (; header[0] == LTLFC_SUM && at < end; at++)
                add_to_wide(wide_at(d, *at), seed.mantissa, seed.exponent);
            for (; at < end; at += 2) {
                const Wide *a = wide_at(slots, at[0]), *b = wide_at(slots, at[1]);
                add_to_wide(wide_at(d, at[0]), seed.mantissa * b->mantissa,
                            seed.exponent + b->exponent);
                if (at[1] >= constants)
                    add_to_wide(wide_at(d, at[1]), seed.mantissa * a->mantissa,
                                seed.exponent + a->exponent);
            }
        }
    }
    for (size_t i = 0; i < trellis->position_count; i++)
        copy_wide(&sweep->d[i], &d[trellis->first_position + i]);
    unweigh_widely(sweep, t, slots + first_weight_slot(sweep), d + first_weight_slot(sweep));
}

#endif
