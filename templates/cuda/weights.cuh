/* From the inputs to a weight for each value of each variable, and back. */

/* One variable's columns at one step. A Boolean's logit stands against 0. */
struct Columns {
    const Level &level;
    ltlfc_inputs inputs;
    const float *x;
    float top;  /* of the logits */
    Wide total; /* of their terms */

    DEVICE Columns(const Level &own, ltlfc_inputs kind, const float *step)
        : level(own), inputs(kind), x(step + own.column), top(logit(0)), total(widen(0.0f)) {
        if (inputs != LTLFC_LOGITS)
            return;
        for (int value = 1; value < level.size; value++)
            top = fmaxf(top, logit(value));
        ROLLED for (int value = 0; value < level.size; value++)
            total = total + softmax_term(value);
        total = settled(total);
    }

    DEVICE float logit(int value) const {
        return level.boolean ? (value ? x[0] : 0.0f) : x[value];
    }

    /* An infinite logit is as far from itself as any other. */
    DEVICE Wide softmax_term(int value) const {
        return exponential(logit(value) == top ? 0.0f : logit(value) - top);
    }

    DEVICE Wide weight(int value) const {
        if (inputs == LTLFC_LOGITS)
            return quotient(softmax_term(value), total);
        const float own = x[level.boolean ? 0 : value];
        if (level.boolean && value == 0)
            return widen(inputs == LTLFC_PROBS ? 1.0f - own : own > 0.0f ? 0.0f : -expm1f(own));
        return inputs == LTLFC_PROBS ? widen(own) : exponential(own);
    }
};

/* By one thread. Weights that sum to more than 1 could magnify what underflow has lost, so their
 * floats are NaN, which sends the sequence to wide numbers. */
DEVICE void weigh_step(const Sequence &sequence, int t) {
    Wide *const weights = sequence.wide_weights + (size_t)t * WEIGHT_ROW;
    float *const floats = sequence.float_weights + (size_t)t * WEIGHT_ROW;
#pragma unroll UNROLLED_LEVELS
    for (int l = 0; l < LEVEL_COUNT; l++) {
        const Level level = LEVELS[l];
        const Columns columns(level, sequence.query.inputs,
                              sequence.query.x + sequence.at(t, COLUMNS));
        float total = 0.0f;
        ROLLED for (int value = 0; value < level.size; value++) {
            const Wide weight = columns.weight(value);
            weights[level.first_weight + value] = weight;
            total += floats[level.first_weight + value] = narrow(weight);
        }
        if (EXACT && total > 1.01f)
            floats[level.first_weight] = __int_as_float(0x7fc00000);
    }
    weights[WEIGHT_COUNT] = widen(0.0f);
    floats[WEIGHT_COUNT] = 0.0f;
}

/* By a warp. */
DEVICE void clear(float *out, int count) {
    ROLLED for (int i = lane(); i < count; i += WARP)
        out[i] = 0.0f;
}

DEVICE float boolean_result(const ltlfc_query &query, const Wide *weights, const Wide *slopes) {
    if (query.question == LTLFC_POSTERIOR)
        return narrow(quotient(settled(weights[1] * slopes[1]),
                               settled(weights[0] * slopes[0] + weights[1] * slopes[1])));
    const Wide slope = slopes[1] - slopes[0];
    return narrow(query.inputs == LTLFC_PROBS       ? slope
                  : query.inputs == LTLFC_LOG_PROBS ? weights[1] * slope
                                                    : weights[0] * weights[1] * slope);
}

/* By a warp. A weight times its slope is the gradient by its logarithm, and the posterior. */
DEVICE void write_oneof(const ltlfc_query &query, int size, const Wide *weights, const Wide *slopes,
                        float *out) {
    const bool posterior = query.question == LTLFC_POSTERIOR;
    float total = 0.0f;
    if (posterior || query.inputs == LTLFC_LOGITS) {
        ROLLED for (int value = lane(); value < size; value += WARP)
            total += narrow(weights[value] * slopes[value]);
        total = lane_sum(total);
    }
    ROLLED for (int value = lane(); value < size; value += WARP) {
        const float by_log = narrow(weights[value] * slopes[value]);
        if (posterior)
            out[value] = total == 0.0f ? 0.0f : by_log / total;
        else if (query.inputs == LTLFC_PROBS)
            out[value] = narrow(slopes[value]);
        else
            out[value] = by_log - total * narrow(weights[value]);
    }
}

/* By a warp: from a step's slopes to its gradient, or its posterior. */
DEVICE void write_step(const Sequence &sequence, int t) {
    const ltlfc_query &query = sequence.query;
    float *const out =
        (query.question == LTLFC_POSTERIOR ? query.result : query.grad_x) + sequence.at(t, COLUMNS);
    if (t >= sequence.length)
        return clear(out, COLUMNS);
#pragma unroll UNROLLED_LEVELS
    for (int l = 0; l < LEVEL_COUNT; l++) {
        const Level level = LEVELS[l];
        const size_t first = (size_t)t * WEIGHT_ROW + level.first_weight;
        const Wide *weights = sequence.wide_weights + first, *slopes = sequence.slopes + first;
        if (level.given && query.question != LTLFC_POSTERIOR)
            clear(out + level.column, level.size - level.boolean);
        else if (!level.boolean)
            write_oneof(query, level.size, weights, slopes, out + level.column);
        else if (lane() == l % WARP)
            out[level.column] = boolean_result(query, weights, slopes);
    }
}
