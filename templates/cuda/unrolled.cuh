/* For a small automaton, one thread takes a whole sequence, with the states in its registers. */

DEVICE void operator+=(Wide &sum, Wide x) {
    sum = sum + x;
}

/* The routines of the CPU's layer. q is the weight of each state, p that of each value at one step
 * (a Boolean has two), and d_x the gradient of x. */
template <class lanes> struct Routines {
    DEVICE static lanes splat(float x) {
        return number<lanes>(x);
    }

    DEVICE static float if_at_most(float a, float b, float then, float otherwise) {
        return a <= b ? then : otherwise;
    }

    DEVICE static float minimum(float a, float b) {
        return a < b ? a : b;
    }

    DEVICE static float maximum(float a, float b) {
        return a > b ? a : b;
    }

    DEVICE static void step(const lanes *q, const lanes *p, lanes *next) {
        (void)q, (void)p, (void)next;
    ${step}
    }

    /* Turns d from the gradient of `next` into that of q. */
    DEVICE static void step_gradient(const lanes *q, const lanes *p, lanes *d, lanes *d_p) {
        (void)q, (void)p, (void)d, (void)d_p;
    ${step_gradient}
    }

    DEVICE static void judge(const lanes *q, lanes *outcome) {
        (void)q, (void)outcome;
    ${judge}
    }

    DEVICE static void judge_gradient(const lanes *q, const lanes *d_outcome, lanes *d) {
        (void)q, (void)d_outcome, (void)d;
    ${judge_gradient}
    }
};

/* Steps are fetched a few at once, so that they wait for memory together. */
template <class Number>
constexpr int FETCHED_STEPS = IS_FLOAT<Number> ? 1 + 32 / (STATE_COUNT + WEIGHT_COUNT) : 1;

template <int COUNT, class Number> DEVICE void copy_settled(Number *to, const Number *from) {
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        to[i] = settled(from[i]);
}

/* A fuzzy truth below this counts as this, and has no gradient. */
constexpr float LEAST_TRUTH = 1e-30f;

template <class Number> DEVICE Outcomes unrolled_outcomes(const Number *q, float least_truth) {
    Number outcome[2];
    Routines<Number>::judge(q, outcome);
    if constexpr (!EXACT)
        for (Number &truth : outcome)
            truth = truth <= LEAST_TRUTH ? least_truth : truth;
    return {widen(outcome[0]), widen(outcome[1])};
}

template <class Number> DEVICE Outcomes unrolled_sweep_forward(const Sequence &sequence) {
    constexpr int RUN = FETCHED_STEPS<Number>;
    Number q[STATE_COUNT], next[STATE_COUNT], p[RUN][WEIGHT_COUNT];
#pragma unroll
    for (int i = 0; i < STATE_COUNT; i++)
        q[i] = number<Number>(i == 0 ? 1.0f : 0.0f);
    for (int first = 0; first < sequence.length; first += RUN) {
#pragma unroll
        for (int i = 0; i < RUN; i++)
            copy_settled<WEIGHT_COUNT>(
                p[i], sequence.weights<Number>(min(first + i, sequence.length - 1)));
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            if (first + i < sequence.length) {
                copy_settled<STATE_COUNT>(sequence.nodes<Number>(sequence.before, first + i), q);
                Routines<Number>::step(q, p[i], next);
                copy_settled<STATE_COUNT>(q, next);
            }
        }
    }
    copy_settled<STATE_COUNT>(sequence.nodes<Number>(sequence.before, sequence.length), q);
    return unrolled_outcomes(q, LEAST_TRUTH);
}

/* Leaves the gradient by each step's weights. */
template <class Number> DEVICE void unrolled_sweep_backward(const Sequence &sequence) {
    constexpr int RUN = FETCHED_STEPS<Number>;
    Number q[RUN][STATE_COUNT], p[RUN][WEIGHT_COUNT], d[STATE_COUNT], d_p[WEIGHT_COUNT];
    copy_settled<STATE_COUNT>(q[0], sequence.nodes<Number>(sequence.before, sequence.length));
    const Outcomes slopes = last_slopes(sequence, unrolled_outcomes(q[0], 0.0f));
    const Number d_outcome[2] = {number<Number>(slopes.rejection),
                                 number<Number>(slopes.acceptance)};
#pragma unroll
    for (int i = 0; i < STATE_COUNT; i++)
        d[i] = number<Number>(0.0f);
    Routines<Number>::judge_gradient(q[0], d_outcome, d);
    for (int last = sequence.length - 1; last >= 0; last -= RUN) {
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            const int t = max(last - i, 0);
            copy_settled<STATE_COUNT>(q[i], sequence.nodes<Number>(sequence.before, t));
            copy_settled<WEIGHT_COUNT>(p[i], sequence.weights<Number>(t));
        }
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            if (last - i >= 0) {
                Routines<Number>::step_gradient(q[i], p[i], d, d_p);
                copy_settled<STATE_COUNT>(d, d);
#pragma unroll
                for (int k = 0; k < WEIGHT_COUNT; k++)
                    sequence.slopes[(size_t)(last - i) * WEIGHT_ROW + k] = widen(d_p[k]);
            }
        }
    }
}

DEVICE void thread_forward(const Sequence &sequence) {
    if constexpr (UNROLLED) {
        Outcomes outcomes = unrolled_sweep_forward<float>(sequence);
        const bool in_floats = !EXACT || outcomes.suit_floats();
        if constexpr (EXACT)
            if (!in_floats)
                outcomes = unrolled_sweep_forward<Wide>(sequence);
        conclude(sequence, outcomes, in_floats);
    }
}

DEVICE void thread_backward(const Sequence &sequence) {
    if constexpr (UNROLLED) {
        if (*sequence.in_floats)
            unrolled_sweep_backward<float>(sequence);
        else if constexpr (EXACT)
            unrolled_sweep_backward<Wide>(sequence);
    }
}

/* For a block that has one sequence, in whichever form that takes. */
DEVICE void any_forward(const Sequence &sequence) {
    if (!sequence.is_unrolled())
        block_forward(sequence);
    else if (threadIdx.x == 0)
        thread_forward(sequence);
}

DEVICE void any_backward(const Sequence &sequence) {
    if (!sequence.is_unrolled())
        block_backward(sequence);
    else if (threadIdx.x == 0)
        thread_backward(sequence);
}
