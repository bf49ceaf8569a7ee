/* The exact semantics in wide numbers. One scale for all the states would not do: a likely state,
 * such as a sink, would swamp those that lead to the other outcome. So each carries its own. */
#ifndef SOFT_RESCALED_H
#define SOFT_RESCALED_H

#include "soft/wide_tape.h"

/* Less than this, times the least that a float can hold, could show in a result. */
#define LEAST_MODERATE 0x1p-80f

/* The compiled routines give a state the largest exponent among its sources, whatever the guards,
 * unless a given variable shuts them. They hold if every other letter has a moderate weight, and if
 * there are too few steps for an exponent to reach 2^24. */
VECTOR_CODE static bool routines_hold(const Sweep *sweep) {
    const lanes one = splat(1.0f), *p = sweep->p;
    int_lanes extreme = splat_int(0);
    for (size_t t = 0; t < sweep->group.longest; t++) {
        lanes least = one, most = one;
        for (uint32_t i = 0; i < sweep->automaton->variable_count; i++) {
            const ltlfc_variable *variable = &sweep->automaton->variables[i];
            const int_lanes given = splat_int(variable->given ? -1 : 0);
            lanes low = one, total = splat(0.0f);
            for (const lanes *const end = p + variable->size; p < end; total += *p++)
                low = minimum(low, choose(given & MASK(*p == 0.0f), one, *p));
            least *= maximum(low, splat(0.0f));
            most *= maximum(one, total);
        }
        extreme |= having_step(&sweep->group, t) &
                   ~(MASK(least >= LEAST_MODERATE) & MASK(most <= 0x1p20f));
    }
    return !any_lane(extreme) && sweep->group.longest <= 200000;
}

/* Whether the gradient by some learned variable's column turns on a weight that is 0, or nearly. */
VECTOR_CODE static bool has_vanishing_weight(const Sweep *sweep) {
    const bool probs = sweep->query->inputs == LTLFC_PROBS;
    int_lanes found = splat_int(0);
    for (uint32_t i = 0; i < sweep->automaton->variable_count; i++) {
        const ltlfc_variable *variable = &sweep->automaton->variables[i];
        if (variable->given || goes_by_logs(sweep->query, variable))
            continue;
        for (size_t t = 0; t < sweep->group.longest; t++) {
            const lanes *x = sweep->x + t * sweep->automaton->width + variable->column;
            lanes least = splat(1.0f);
            if (variable->boolean)
                least = (probs ? 1.0f : 0.0f) - *x;
            for (uint32_t k = variable->boolean; probs && k < variable->size; k++)
                least = minimum(least, *x++);
            found |= having_step(&sweep->group, t) & MASK(least < LEAST_MODERATE);
        }
    }
    return any_lane(found);
}

VECTOR_CODE static void run_rescaled(const Sweep *sweep) {
    clear_wides(wide_states(sweep, 0), sweep->trellis.position_count);
    set_wide(wide_states(sweep, 0), wide_of(splat(1.0f)));
    for (size_t t = 0; t < sweep->group.longest; t++) {
        if (sweep->record->method == METHOD_WIDE)
            step_widely(sweep, t);
        else
            sweep->routines->rescaled_step(wide_states(sweep, t),
                                           sweep->p + t * sweep->circuit->weight_count,
                                           wide_states(sweep, t + 1));
    }
}

/* A position's class is its outcome, or with `by_state` its state. */
INLINE size_t class_of(const Sweep *sweep, size_t position, bool by_state) {
    const size_t state = sweep->trellis.state_of ? sweep->trellis.state_of[position] : position;
    return by_state ? state : sweep->automaton->accepting[state];
}

/* Leaves the weight of each class after t steps in `sums`. */
VECTOR_CODE static void sum_classes(const Sweep *sweep, size_t t, bool by_state, Wide *sums) {
    const size_t classes = by_state ? sweep->circuit->state_count : 2;
    const Wide *q = wide_states(sweep, t);
    clear_wides(sums, classes);
    for (size_t i = 0; i < sweep->trellis.position_count; i++) {
        Wide *const sum = &sums[class_of(sweep, i, by_state)];
        sum->exponent = higher(sum->exponent, q[i].exponent);
    }
    for (size_t i = 0; i < sweep->trellis.position_count; i++) {
        Wide *const sum = &sums[class_of(sweep, i, by_state)];
        sum->mantissa += align_to(q[i].mantissa, q[i].exponent, sum->exponent);
    }
    for (size_t i = 0; i < classes; i++)
        set_wide(&sums[i], widen(sums[i].mantissa, sums[i].exponent));
}

INLINE Wide total_of(const Wide *sums, size_t count) {
    Wide total;
    clear_wides(&total, 1);
    for (size_t i = 0; i < count; i++)
        add_to_wide(&total, sums[i].mantissa, sums[i].exponent);
    return total;
}

/* Under the prior, results are shares of the total weight. Without it that total is 1, but for
 * rounding, which adds a little with each step and could make a log-probability positive. A total
 * further off than that is the caller's, and stays. */
VECTOR_CODE static void report_shares(const Sweep *sweep, const Wide *sums, size_t count,
                                      const int_lanes *lengths, lanes *logs) {
    const ltlfc_query *query = sweep->query;
    const Wide total = total_of(sums, count);
    int_lanes divided = MASK(total.mantissa != 0.0f);
    if (query->stay == 0.0f && query->inputs != LTLFC_LOGITS && !query->rounded) {
        const lanes excess = narrow(total.mantissa, total.exponent) - 1.0f;
        const lanes slack = minimum(to_floats(*lengths) * 0x1p-21f, splat(0.05f));
        divided = ~MASK(maximum(excess, -excess) > slack);
    }
    const lanes mantissa = choose(divided, total.mantissa, splat(1.0f));
    for (size_t i = 0; i < count; i++)
        logs[i] = logarithm(
            widen(sums[i].mantissa / mantissa, sums[i].exponent - (divided & total.exponent)));
}

VECTOR_CODE static void report_each_step(const Sweep *sweep) {
    for (size_t t = 1; t <= sweep->group.longest; t++) {
        const int_lanes lengths = splat_int((int32_t)t);
        sum_classes(sweep, t, sweep->query->question == LTLFC_STATES, sweep->sums);
        report_shares(sweep, sweep->sums, sweep->class_count, &lengths,
                      sweep->results + (t - 1) * sweep->class_count);
    }
}

/* The weights of the two outcomes, each sequence's at its own end. */
VECTOR_CODE static void find_outcome(const Sweep *sweep, Wide *outcome) {
    clear_wides(outcome, 2);
    for (size_t t = sweep->group.shortest; t <= sweep->group.longest; t++) {
        const int_lanes ending = ending_at(&sweep->group, t);
        Wide sums[2];
        if (!any_lane(ending))
            continue;
        sum_classes(sweep, t, false, sums);
        for (int i = 0; i < 2; i++) {
            outcome[i].mantissa = choose(ending, sums[i].mantissa, outcome[i].mantissa);
            outcome[i].exponent = choose_int(ending, sums[i].exponent, outcome[i].exponent);
        }
    }
}

/* Adds what the results after t steps give to d: to the gradient of the positions in wide numbers,
 * or else to that of their mantissas. */
VECTOR_CODE static void seed_rescaled(const Sweep *sweep, size_t t, bool wide) {
    const ltlfc_question question = sweep->query->question;
    const bool by_state = question == LTLFC_STATES,
               each_step = by_state || question == LTLFC_PREFIXES;
    if (!each_step && !any_end_at(&sweep->group, t))
        return;
    const int_lanes reported = each_step ? splat_int(-1) : ending_at(&sweep->group, t);
    const lanes *d_logs = sweep->results + (each_step ? (t - 1) * sweep->class_count : 0);
    Wide *const seeds = sweep->sums;
    sum_classes(sweep, t, by_state, seeds);
    const Wide total = total_of(seeds, sweep->class_count);
    lanes d_log_total = splat(0.0f);
    for (size_t i = 0; i < sweep->class_count; i++) {
        const int_lanes counts = reported & MASK(seeds[i].mantissa != 0.0f);
        d_log_total -= keep_where(counts, d_logs[i]);
        set_wide(&seeds[i],
                 widen(keep_where(counts, d_logs[i] / seeds[i].mantissa), -seeds[i].exponent));
    }
    if (sweep->query->stay != 0.0f && question != LTLFC_POSTERIOR) {
        const Wide seed =
            widen(keep_where(MASK(total.mantissa != 0.0f), d_log_total / total.mantissa),
                  -total.exponent);
        for (size_t i = 0; i < sweep->class_count; i++)
            add_to_wide(&seeds[i], seed.mantissa, seed.exponent);
    }
    for (size_t i = 0; i < sweep->trellis.position_count; i++) {
        const Wide *seed = &seeds[class_of(sweep, i, by_state)];
        if (wide)
            add_to_wide(&sweep->d[i], seed->mantissa, seed->exponent);
        else
            ((lanes *)sweep->d)[i] +=
                narrow(seed->mantissa, seed->exponent + wide_states(sweep, t)[i].exponent);
    }
}

/* From the gradient in `results` to d_x. */
VECTOR_CODE static void run_back_rescaled(const Sweep *sweep) {
    const size_t count = sweep->circuit->weight_count;
    const bool straight = passes_straight_back(sweep);
    const bool compiled = sweep->record->method == METHOD_RESCALED;
    const bool wide = !compiled && has_vanishing_weight(sweep);
    if (wide)
        clear_wides(sweep->d, sweep->trellis.position_count);
    else
        memset(sweep->d, 0, sweep->trellis.position_count * sizeof(lanes));
    for (size_t t = sweep->group.longest; t-- > 0;) {
        seed_rescaled(sweep, t + 1, wide);
        if (!compiled) {
            (wide ? step_back_exactly : step_back_widely)(sweep, t);
            continue;
        }
        sweep->routines->rescaled_gradient(wide_states(sweep, t), sweep->p + t * count, sweep->d,
                                           straight ? sweep->d_x + t * count : sweep->d_p);
        if (!straight)
            unweigh(sweep, t);
    }
}

#endif
