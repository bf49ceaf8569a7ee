/* From the weights of the states to results, and from the results' gradient back to the states. */

struct Outcomes {
    Wide rejection, acceptance;

    DEVICE Wide of(bool accepted) const {
        return accepted ? acceptance : rejection;
    }

    DEVICE Wide total() const {
        return settled(rejection + acceptance);
    }

    /* Underflow loses at most 2^-126 an operation, which cannot show in 2^-80 or more. */
    DEVICE bool suit_floats() const {
        const float a = narrow(rejection), b = narrow(acceptance);
        return a >= 8.3e-25f && b >= 8.3e-25f && a + b <= 1e6f;
    }
};

/* By a warp: after t steps. */
template <class Number> DEVICE Outcomes outcomes_at(const Sequence &sequence, int t) {
    const int memories = sequence.memory_count<Number>();
    const Number *states = sequence.nodes<Number>(sequence.before, t);
    Number rejection = number<Number>(0.0f), acceptance = rejection;
    for (int slot = lane(); slot < STATE_COUNT * memories; slot += WARP) {
        if (ACCEPTING[slot / memories])
            acceptance = acceptance + states[slot];
        else
            rejection = rejection + states[slot];
    }
    return {widen(lane_sum(rejection)), widen(lane_sum(acceptance))};
}

DEVICE Wide state_weight(const Sequence &sequence, int t, int state) {
    const Wide *slots = sequence.nodes<Wide>(sequence.before, t) + state * sequence.memories;
    Wide sum = slots[0];
    ROLLED for (int memory = 1; memory < sequence.memories; memory++)
        sum = sum + slots[memory];
    return settled(sum);
}

DEVICE bool is_a_share(const Sequence &sequence) {
    return sequence.query.stay > 0.0f;
}

/* Rounding moves the total off 1, which could make a log-probability positive. A total further off
 * than that is the caller's, and stays. */
DEVICE float log_probability(const Sequence &sequence, int t, Outcomes outcomes, Wide weight) {
    const ltlfc_query &query = sequence.query;
    const float slack = fminf((float)t / (1 << 21), 0.05f);
    const bool divided = is_a_share(sequence) || query.rounded || query.inputs == LTLFC_LOGITS ||
                         fabsf(narrow(outcomes.total()) - 1.0f) <= slack;
    return logarithm(divided ? quotient(weight, outcomes.total()) : weight);
}

DEVICE void write_outcomes(const Sequence &sequence, int t, Outcomes outcomes, float *out) {
    out[0] = log_probability(sequence, t, outcomes, outcomes.rejection);
    out[1] = log_probability(sequence, t, outcomes, outcomes.acceptance);
}

/* By one thread, at the end of a forward sweep. */
DEVICE void conclude(const Sequence &sequence, Outcomes outcomes, bool in_floats) {
    *sequence.in_floats = in_floats;
    if (sequence.query.log_probs)
        write_outcomes(sequence, sequence.length, outcomes,
                       sequence.query.log_probs + 2 * sequence.row);
}

/* By a warp: the result of PREFIXES or STATES for step t. */
DEVICE void judge_step(const Sequence &sequence, int t) {
    const bool states = sequence.query.question == LTLFC_STATES;
    const int width = states ? STATE_COUNT : 2;
    float *const out = sequence.query.result + sequence.at(t, width);
    if (t >= sequence.length)
        return clear(out, width);
    const Outcomes outcomes = outcomes_at<Wide>(sequence, t + 1);
    ROLLED for (int i = lane(); i < width; i += WARP)
        out[i] = log_probability(sequence, t + 1, outcomes,
                                 states ? state_weight(sequence, t + 1, i) : outcomes.of(i));
}

/* An impossible result ignores its gradient. */
DEVICE float heeded(float gradient, Wide weight) {
    return weight.mantissa == 0.0f ? 0.0f : gradient;
}

/* What a share's total takes off the gradient of every state. */
DEVICE Wide total_slope(const Sequence &sequence, Outcomes outcomes, float gradients) {
    return is_a_share(sequence) ? quotient(widen(gradients), outcomes.total()) : widen(0.0f);
}

/* The gradient by the outcomes, from that by their logarithms. */
DEVICE Outcomes outcome_slopes(const Sequence &sequence, Outcomes outcomes, const float *gradient) {
    const float first = heeded(gradient[0], outcomes.rejection);
    const float second = heeded(gradient[1], outcomes.acceptance);
    const Wide common = total_slope(sequence, outcomes, first + second);
    return {settled(quotient(widen(first), outcomes.rejection) - common),
            settled(quotient(widen(second), outcomes.acceptance) - common)};
}

/* Where the backward sweep of OUTCOME or POSTERIOR starts. */
DEVICE Outcomes last_slopes(const Sequence &sequence, Outcomes outcomes) {
    if (sequence.query.question != LTLFC_POSTERIOR)
        return outcome_slopes(sequence, outcomes, sequence.query.grad_result + 2 * sequence.row);
    const bool accepted = sequence.accepted();
    return {quotient(widen(accepted ? 0.0f : 1.0f), outcomes.rejection),
            quotient(widen(accepted ? 1.0f : 0.0f), outcomes.acceptance)};
}

/* By threads `stride` apart: gives each state after t steps the slope of its outcome. */
template <class Number>
DEVICE void seed_outcomes(const Sequence &sequence, int t, Outcomes slopes, int first, int stride) {
    const int memories = sequence.memory_count<Number>();
    Number *states = sequence.nodes<Number>(sequence.after, t);
    ROLLED for (int slot = first; slot < STATE_COUNT * memories; slot += stride)
        states[slot] = number<Number>(slopes.of(ACCEPTING[slot / memories]));
}

/* By a warp: the gradient of step t's own result, by the states after it. */
DEVICE void seed_step(const Sequence &sequence, int t) {
    const ltlfc_query &query = sequence.query;
    const Outcomes outcomes = outcomes_at<Wide>(sequence, t + 1);
    if (query.question == LTLFC_PREFIXES) {
        const float *gradient = query.grad_result + sequence.at(t, 2);
        return seed_outcomes<Wide>(sequence, t + 1, outcome_slopes(sequence, outcomes, gradient),
                                   lane(), WARP);
    }
    const float *gradient = query.grad_result + sequence.at(t, STATE_COUNT);
    float sum = 0.0f;
    ROLLED for (int state = lane(); state < STATE_COUNT; state += WARP)
        sum += heeded(gradient[state], state_weight(sequence, t + 1, state));
    const Wide common = total_slope(sequence, outcomes, lane_sum(sum));
    Wide *slots = sequence.nodes<Wide>(sequence.after, t + 1);
    ROLLED for (int state = lane(); state < STATE_COUNT; state += WARP) {
        const Wide own = quotient(widen(gradient[state]), state_weight(sequence, t + 1, state));
        ROLLED for (int memory = 0; memory < sequence.memories; memory++)
            slots[state * sequence.memories + memory] = settled(own - common);
    }
}
