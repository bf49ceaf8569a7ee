/* The exact layer on a stream, in fixed memory and with no library. It works in doubles, since a
 * float would lose the small weights that each of a billion steps adds to a large one. */
#ifndef SOFT_FILTER_H
#define SOFT_FILTER_H

#include "soft/letters.h"

/* A view of a generated filter's memory. */
typedef struct {
    const ltlfc_automaton *automaton;
    float stay, forget;
    size_t letter_count; /* that are remembered: 1 without the prior */
    double *weights;     /* [state][letter]; they sum to 1 */
    double *slots;       /* of the step's tape */
    uint32_t *letter;    /* [variable] */
} Filter;

/* Far too little to show in any result, and far from the slow subnormal numbers. */
#define LEAST_FILTER_WEIGHT 1e-200

static inline bool is_violated(const ltlfc_automaton *automaton, uint32_t state) {
    return !automaton->accepting[state] && automaton->transitions[state] == 2 * state + 1;
}

static inline void filter_begin(const Filter *filter) {
    for (size_t i = 0; i < filter->automaton->state_count * filter->letter_count; i++)
        filter->weights[i] = i < filter->letter_count ? 1.0 / (double)filter->letter_count : 0.0;
    for (uint32_t i = 0; i < filter->automaton->variable_count; i++)
        filter->letter[i] = 0;
}

static inline double weight_of_state(const double *weights, size_t letter_count, uint32_t state) {
    double sum = 0.0;
    for (size_t letter = 0; letter < letter_count; letter++)
        sum += weights[state * letter_count + letter];
    return sum;
}

/* The weight of the states from which acceptance is out of reach, or of the others. */
static inline double violated_weight(const ltlfc_automaton *automaton, const double *weights,
                                     size_t letter_count, bool violated) {
    double sum = 0.0;
    for (uint32_t state = 0; state < automaton->state_count; state++)
        if (is_violated(automaton, state) == violated)
            sum += weight_of_state(weights, letter_count, state);
    return sum;
}

/* Moves a share of the violation's weight to the other states, in proportion to what they have. If
 * they have nothing, it starts over from the initial state. */
static inline void forget_violation(const Filter *filter) {
    const ltlfc_automaton *automaton = filter->automaton;
    const size_t letters = filter->letter_count;
    const double share = (double)filter->forget;
    const double moved = share * violated_weight(automaton, filter->weights, letters, true);
    const double live = violated_weight(automaton, filter->weights, letters, false);
    const double growth = live > 0.0 ? 1.0 + moved / live : 1.0;
    for (uint32_t state = 0; state < automaton->state_count; state++) {
        const bool violated = is_violated(automaton, state);
        for (size_t letter = 0; letter < letters; letter++) {
            double *const weight = &filter->weights[state * letters + letter];
            const double leaving = violated ? share * *weight : 0.0;
            *weight = violated ? *weight - leaving : *weight * growth;
            filter->weights[letter] += live > 0.0 ? 0.0 : leaving;
        }
    }
}

/* False unless each variable has weights that are finite, not negative and not all 0. */
static inline bool read_weights(const ltlfc_automaton *automaton, const float *probs, double *p) {
    bool valid = true;
    for (uint32_t i = 0; i < automaton->variable_count; i++) {
        const ltlfc_variable *variable = &automaton->variables[i];
        double total = 0.0;
        for (uint32_t k = 0; k < variable->size; k++) {
            p[k] = !variable->boolean ? (double)probs[variable->column + k]
                   : k                ? (double)probs[variable->column]
                                      : 1.0 - (double)probs[variable->column];
            valid &= p[k] >= 0.0;
            total += p[k];
        }
        valid &= total > 0.0 && total < 1e300;
        p += variable->size;
    }
    return valid;
}

static inline void step_by_tape(const Filter *filter) {
    const ltlfc_circuit *circuit = filter->automaton->circuit;
    const uint32_t *at = circuit->step.words, *const end = at + circuit->step.length;
    double *const slots = filter->slots;
    double *out = slots + 2 + circuit->state_count + circuit->weight_count;
    slots[0] = 0.0;
    slots[1] = 1.0;
    for (uint32_t state = 0; state < circuit->state_count; state++)
        slots[2 + state] = filter->weights[state];
    while (at < end) {
        const uint32_t factors = at[0] == LTLFC_DOT ? 2 : 1, arity = at[1];
        const double *const last = out + at[2];
        for (at += 3; out < last; at += arity) {
            double sum = 0.0;
            for (uint32_t i = 0; i < arity; i += factors)
                sum += slots[at[i] / LTLFC_SLOT] * slots[factors == 2 ? at[i + 1] / LTLFC_SLOT : 1];
            *out++ = sum;
        }
    }
    for (uint32_t state = 0; state < circuit->state_count; state++)
        filter->weights[state] = slots[end[state] / LTLFC_SLOT];
}

static inline void apply_prior(const Filter *filter) {
    const ltlfc_automaton *automaton = filter->automaton;
    double *const end = filter->weights + automaton->state_count * filter->letter_count;
    size_t stride = 1;
    for (uint32_t i = 0; i < automaton->variable_count; i++) {
        const ltlfc_variable *variable = &automaton->variables[i];
        if (!is_remembered(variable))
            continue;
        const size_t span = stride * variable->size;
        const double change = (double)odds_of_change(variable, filter->stay);
        for (double *block = filter->weights; block < end; block += span) {
            for (double *first = block; first < block + stride; first++) {
                double total = 0.0;
                for (size_t k = 0; k < span; k += stride)
                    total += first[k];
                for (size_t k = 0; k < span; k += stride)
                    first[k] = (double)filter->stay * first[k] + change * (total - first[k]);
            }
        }
        stride = span;
    }
}

/* The weights of the variables' values are in `p`. */
static inline void step_by_letters(const Filter *filter, const double *p) {
    const ltlfc_automaton *automaton = filter->automaton;
    const size_t letters = filter->letter_count;
    double *const before = filter->slots;
    for (double *column = filter->weights; column < filter->weights + letters; column++) {
        for (uint32_t state = 0; state < automaton->state_count; state++) {
            before[state] = column[state * letters];
            column[state * letters] = 0.0;
        }
        do {
            double weight = 1.0;
            for (uint32_t i = 0, first = 0; i < automaton->variable_count;
                 first += automaton->variables[i++].size)
                weight *= p[first + filter->letter[i]];
            for (uint32_t state = 0; state < automaton->state_count; state++)
                column[state_after(automaton, state, filter->letter) * letters] +=
                    before[state] * weight;
        } while (next_letter(automaton, false, filter->letter));
        next_letter(automaton, true, filter->letter);
    }
}

/* Returns the probability of acceptance; or NaN, with nothing changed, if `probs` is invalid. */
static inline float filter_advance(const Filter *filter, const float *probs) {
    const ltlfc_automaton *automaton = filter->automaton;
    const size_t letters = filter->letter_count;
    double *const p = filter->slots + 2 + automaton->state_count, sums[2] = {0.0, 0.0};
    if (!read_weights(automaton, probs, p))
        return (float)(sums[0] / sums[1]);
    if (filter->forget > 0.0f)
        forget_violation(filter);
    if (filter->stay > 0.0f) {
        apply_prior(filter);
        step_by_letters(filter, p);
    } else {
        step_by_tape(filter);
    }
    for (uint32_t state = 0; state < automaton->state_count; state++)
        sums[automaton->accepting[state]] += weight_of_state(filter->weights, letters, state);
    const double scale = 1.0 / (sums[0] + sums[1]);
    for (size_t i = 0; i < automaton->state_count * letters; i++) {
        const double weight = filter->weights[i] * scale;
        filter->weights[i] = weight < LEAST_FILTER_WEIGHT ? 0.0 : weight;
    }
    return (float)(sums[1] * scale);
}

#endif
