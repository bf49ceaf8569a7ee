/* Decoding and sampling. Both walk the step's tape backwards from the outcome, and follow one term
 * of each sum that they meet: the largest, or one drawn by its weight. */
#ifndef SOFT_TRACES_H
#define SOFT_TRACES_H

#include "soft/rescaled.h"

/* SplitMix64's output function. */
INLINE uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

/* Chooses among terms as they are offered. */
typedef struct {
    lanes seen;      /* the largest so far, or their sum */
    lanes threshold; /* the point in the whole sum that a sample falls on */
    int_lanes index; /* -1 until a term has some weight */
    bool best;
} Chooser;

INLINE void offer(Chooser *chooser, lanes weight, size_t index) {
    int_lanes taken;
    if (chooser->best) {
        taken = MASK(weight > chooser->seen);
        chooser->seen = maximum(chooser->seen, weight);
    } else {
        taken = MASK(weight > 0.0f) & MASK(chooser->seen <= chooser->threshold);
        chooser->seen += weight;
    }
    chooser->index = choose_int(taken, splat_int((int32_t)index), chooser->index);
}

typedef struct {
    int_lanes accepted;
    uint64_t streams[LANES]; /* of random numbers, so that no sequence depends on its neighbours */
    bool best;
} Walk;

/* `total` is the sum of the terms, which only a sample needs. */
INLINE Chooser start_choice(Walk *walk, int_lanes choosing, lanes total) {
    Chooser chooser = {splat(0.0f), total, splat_int(-1), walk->best};
    for (size_t lane = 0; !walk->best && lane < LANES; lane++) {
        if (LANE(choosing, lane)) {
            const uint64_t bits = scramble(walk->streams[lane] += 0x9e3779b97f4a7c15u);
            LANE(chooser.threshold, lane) *= (float)(int32_t)(bits >> 40) * 0x1p-24f;
        }
    }
    return chooser;
}

/* The lanes in which a position has the outcome that is asked for. */
INLINE int_lanes fits_outcome(const Sweep *sweep, const Walk *walk, size_t position) {
    return walk->accepted ^ splat_int(class_of(sweep, position, false) ? 0 : -1);
}

/* Puts the sequences that end after t steps on their last positions. */
VECTOR_CODE static void choose_ends(const Sweep *sweep, Walk *walk, size_t t, int_lanes *on) {
    const int_lanes ending = ending_at(&sweep->group, t);
    const Wide *q = wide_states(sweep, t);
    Wide sums[2];
    sum_classes(sweep, t, false, sums);
    const int_lanes top = choose_int(walk->accepted, sums[1].exponent, sums[0].exponent);
    Chooser chooser =
        start_choice(walk, ending, choose(walk->accepted, sums[1].mantissa, sums[0].mantissa));
    for (size_t i = 0; i < sweep->trellis.position_count; i++) {
        const int_lanes exponent =
            choose_int(fits_outcome(sweep, walk, i), q[i].exponent, top - 200);
        offer(&chooser, align_to(q[i].mantissa, exponent, top), i);
    }
    for (size_t i = 0; i < sweep->trellis.position_count; i++)
        on[i] |= ending & MASK(chooser.index == (int32_t)i);
}

INLINE void mark(int_lanes *marks, uint32_t address, int_lanes passing) {
    marks[address / LTLFC_SLOT] |= passing;
}

/* Passes the lanes that go through a sum on to the factors of one of its terms. */
INLINE void follow_term(const Sweep *sweep, Walk *walk, const uint32_t *at, size_t arity,
                        size_t factors, int_lanes passing) {
    int_lanes index = splat_int(0);
    if (arity > factors) {
        const int_lanes top = top_exponent(sweep->slots, at, arity, factors);
        lanes total = splat(0.0f);
        for (size_t i = 0; !walk->best && i < arity; i += factors)
            total += aligned_term(sweep->slots, at + i, factors, top);
        Chooser chooser = start_choice(walk, passing, total);
        for (size_t i = 0; i < arity; i += factors)
            offer(&chooser, aligned_term(sweep->slots, at + i, factors, top), i);
        index = chooser.index;
    }
    for (size_t i = 0; i < arity; i += factors)
        for (size_t k = i; k < i + factors; k++)
            mark((int_lanes *)sweep->d_slots, at[k], passing & MASK(index == (int32_t)i));
}

/* Moves `on` from the positions after step t to those before it, and notes the values read. */
VECTOR_CODE static void walk_step(const Sweep *sweep, Walk *walk, size_t t, int_lanes *on) {
    const Trellis *trellis = &sweep->trellis;
    int_lanes *const marks = (int_lanes *)sweep->d_slots;
    size_t slot = trellis->step.slot_count;
    play_widely(sweep, t, trellis->step.inner_length);
    memset(marks, 0, slot * sizeof *marks);
    for (size_t i = 0; i < trellis->position_count; i++)
        mark(marks, step_outputs(sweep)[i], on[i]);
    for (size_t runs_left = sweep->run_count; runs_left > 0; runs_left--) {
        const Run run = run_at(sweep, runs_left - 1);
        for (size_t index = run.count; index-- > 0;) {
            const uint32_t *const at = run.operands + index * run.arity;
            if (!any_lane(marks[--slot]))
                continue;
            if (run.factors == 2)
                follow_term(sweep, walk, at, run.arity, 2, marks[slot]);
            else
                follow_term(sweep, walk, at, run.arity, 1, marks[slot]);
        }
    }
    for (size_t i = 0; i < trellis->position_count; i++)
        on[i] = marks[trellis->first_position + i];
    const int_lanes *read = marks + first_weight_slot(sweep);
    for (uint32_t i = 0; i < sweep->automaton->variable_count; i++) {
        int_lanes value = splat_int(-1);
        for (uint32_t k = 0; k < sweep->automaton->variables[i].size; k++)
            value = choose_int(*read++, splat_int((int32_t)k), value);
        sweep->results[t * sweep->automaton->variable_count + i] = from_bits(value);
    }
}

INLINE int_lanes asked_to_accept(const Sweep *sweep) {
    int_lanes accepted = splat_int(-1);
    for (size_t lane = 0; sweep->query->accepted && lane < sweep->group.count; lane++)
        LANE(accepted, lane) = -(sweep->query->accepted[sweep->group.first + lane] != 0);
    return accepted;
}

VECTOR_CODE static void walk_back(const Sweep *sweep) {
    const ltlfc_query *query = sweep->query;
    const Group *group = &sweep->group;
    const size_t variables = sweep->automaton->variable_count;
    int_lanes *const on = (int_lanes *)sweep->d;
    Walk walk = {asked_to_accept(sweep), {0}, query->question == LTLFC_DECODE};
    for (size_t lane = 0; lane < LANES; lane++)
        walk.streams[lane] =
            scramble(scramble(query->seed) + query->first_row + group->first + lane);
    memset(on, 0, sweep->trellis.position_count * sizeof *on);
    for (size_t t = group->longest; t-- > 0;) {
        if (any_end_at(group, t + 1))
            choose_ends(sweep, &walk, t + 1, on);
        walk_step(sweep, &walk, t, on);
    }
    lanes_to_rows(group, sweep->results, group->longest * variables, query->values,
                  query->steps * variables, 0xff);
}

#endif
