/* From a step's columns to a weight for each value of each variable, and their gradients back. */
#ifndef SOFT_WEIGHTS_H
#define SOFT_WEIGHTS_H

#include "soft/space.h"

/* 1 - e^x, where e^x is `holds`. */
INLINE Wide complement(lanes x, Wide holds) {
    const lanes rest = choose(MASK(x > -0.35f), -x * exponential_series(x),
                              1.0f - narrow(holds.mantissa, holds.exponent));
    return wide_of(maximum(splat(0.0f), rest));
}

INLINE void wide_softmax(const lanes *logits, size_t size, Wide *p) {
    lanes top = logits[0], total = splat(0.0f);
    for (size_t k = 1; k < size; k++)
        top = maximum(top, logits[k]);
    for (size_t k = 0; k < size; k++) {
        /* An infinite logit is at the top, or infinitely far below it. */
        set_wide(&p[k], wide_exponential(keep_where(MASK(logits[k] != top), logits[k] - top)));
        total += align_to(p[k].mantissa, p[k].exponent, splat_int(0));
    }
    const lanes share = 1.0f / total;
    for (size_t k = 0; k < size; k++)
        p[k].mantissa *= share;
}

VECTOR_CODE static void weigh_widely(const Sweep *sweep, const lanes *x, Wide *p) {
    const ltlfc_inputs inputs = sweep->query->inputs;
    for (uint32_t i = 0; i < sweep->automaton->variable_count; i++) {
        const ltlfc_variable *variable = &sweep->automaton->variables[i];
        const lanes *columns = x + variable->column;
        if (inputs == LTLFC_LOGITS) {
            const lanes pair[2] = {splat(0.0f), columns[0]};
            wide_softmax(variable->boolean ? pair : columns, variable->size, p);
        } else {
            for (uint32_t k = variable->boolean; k < variable->size; k++) {
                const lanes column = columns[k - variable->boolean];
                set_wide(&p[k], inputs == LTLFC_PROBS ? wide_of(column) : wide_exponential(column));
            }
            if (variable->boolean)
                set_wide(&p[0], inputs == LTLFC_PROBS ? wide_of(1.0f - columns[0])
                                                      : complement(columns[0], p[1]));
        }
        p += variable->size;
    }
}

INLINE void weigh_probabilities(const Sweep *sweep, const lanes *x, lanes *p) {
    for (uint32_t i = 0; i < sweep->automaton->variable_count; i++) {
        const ltlfc_variable *variable = &sweep->automaton->variables[i];
        if (variable->boolean)
            *p++ = 1.0f - *x;
        for (uint32_t k = variable->boolean; k < variable->size; k++)
            *p++ = *x++;
    }
}

INLINE bool columns_are_weights(const Sweep *sweep) {
    return sweep->query->inputs == LTLFC_PROBS &&
           sweep->circuit->weight_count == sweep->automaton->width;
}

/* Fills the group's p, in floats. */
VECTOR_CODE static void load_weights(const Sweep *sweep) {
    const size_t width = sweep->automaton->width, count = sweep->circuit->weight_count;
    const bool same = columns_are_weights(sweep);
    load_steps(&sweep->group, sweep->query->x, width, same ? sweep->p : sweep->x);
    if (same)
        return;
    for (size_t t = 0; t < sweep->group.longest; t++) {
        lanes *const p = sweep->p + t * count;
        if (sweep->query->inputs == LTLFC_PROBS) {
            weigh_probabilities(sweep, sweep->x + t * width, p);
            continue;
        }
        weigh_widely(sweep, sweep->x + t * width, sweep->slots);
        for (size_t k = 0; k < count; k++)
            p[k] = narrow(sweep->slots[k].mantissa, sweep->slots[k].exponent);
    }
    clear_padding(&sweep->group, sweep->p, count);
}

/* One variable's columns of the gradient by logits or by log-probabilities, or of the posterior.
 * `by_log` is the gradient by the logarithms of its weights p. */
INLINE void columns_from_logs(const ltlfc_query *query, const ltlfc_variable *variable,
                              const lanes *p, const lanes *by_log, lanes *out) {
    lanes total = by_log[0];
    for (uint32_t k = 1; k < variable->size; k++)
        total += by_log[k];
    if (query->question == LTLFC_POSTERIOR) {
        for (uint32_t k = variable->boolean; k < variable->size; k++)
            *out++ = keep_where(MASK(total != 0.0f), by_log[k] / total);
    } else if (variable->boolean) {
        *out = p[0] * by_log[1] - p[1] * by_log[0];
    } else {
        for (uint32_t k = 0; k < variable->size; k++) {
            out[k] = by_log[k];
            if (query->inputs == LTLFC_LOGITS)
                out[k] -= p[k] * total;
        }
    }
}

/* A Boolean's two weights move against each other unless they come from a logit, so that the
 * gradient by their logarithms says too little where one of them is 0. */
INLINE bool goes_by_logs(const ltlfc_query *query, const ltlfc_variable *variable) {
    return query->question == LTLFC_POSTERIOR || query->inputs == LTLFC_LOGITS ||
           (query->inputs == LTLFC_LOG_PROBS && !variable->boolean);
}

/* Whether the gradient of the weights is what the query wants in its columns. */
INLINE bool passes_straight_back(const Sweep *sweep) {
    return columns_are_weights(sweep) && sweep->query->question != LTLFC_POSTERIOR;
}

/* Step t's columns of d_x, from d_p, which this spoils. */
VECTOR_CODE static void unweigh(const Sweep *sweep, size_t t) {
    const ltlfc_query *query = sweep->query;
    const lanes *p = sweep->p + t * sweep->circuit->weight_count;
    lanes *d_p = sweep->d_p;
    for (uint32_t i = 0; i < sweep->automaton->variable_count; i++) {
        const ltlfc_variable *variable = &sweep->automaton->variables[i];
        lanes *const out = sweep->d_x + t * sweep->automaton->width + variable->column;
        if (goes_by_logs(query, variable)) {
            for (uint32_t k = 0; k < variable->size; k++)
                d_p[k] *= p[k];
            columns_from_logs(query, variable, p, d_p, out);
        } else if (variable->boolean) {
            *out = (d_p[1] - d_p[0]) * (query->inputs == LTLFC_PROBS ? splat(1.0f) : p[1]);
        } else {
            for (uint32_t k = 0; k < variable->size; k++)
                out[k] = d_p[k];
        }
        p += variable->size;
        d_p += variable->size;
    }
}

/* The same from wide weights and their wide gradient, which this spoils. */
VECTOR_CODE static void unweigh_widely(const Sweep *sweep, size_t t, const Wide *p, Wide *d_p) {
    const ltlfc_query *query = sweep->query;
    lanes *const floats = sweep->p, *const by_log = sweep->d_p;
    for (uint32_t i = 0; i < sweep->automaton->variable_count; i++) {
        const ltlfc_variable *variable = &sweep->automaton->variables[i];
        lanes *const out = sweep->d_x + t * sweep->automaton->width + variable->column;
        if (goes_by_logs(query, variable)) {
            for (uint32_t k = 0; k < variable->size; k++) {
                floats[k] = narrow(p[k].mantissa, p[k].exponent);
                by_log[k] =
                    narrow(p[k].mantissa * d_p[k].mantissa, p[k].exponent + d_p[k].exponent);
            }
            columns_from_logs(query, variable, floats, by_log, out);
        } else {
            if (variable->boolean)
                add_to_wide(&d_p[1], -d_p[0].mantissa, d_p[0].exponent);
            for (uint32_t k = variable->boolean; k < variable->size; k++) {
                const Wide slope =
                    query->inputs == LTLFC_PROBS
                        ? widen(d_p[k].mantissa, d_p[k].exponent)
                        : widen(d_p[k].mantissa * p[k].mantissa, d_p[k].exponent + p[k].exponent);
                out[k - variable->boolean] = narrow(slope.mantissa, slope.exponent);
            }
        }
        p += variable->size;
        d_p += variable->size;
    }
}

#endif
