#include "translate/growth.h"

#include "base/tuples.h"

#include <math.h>

/* A model has its stretches cut to SMALL steps, and those under study to one, two and three times
 * STRIDE, plus one. Where the largest would be slow, two below the middle one stand in for it. */
enum { SMALL = 3, STRIDE = 3, MIDDLE = 2 * STRIDE + 1, LARGEST = MIDDLE + STRIDE, WIDE = 32 };
enum { SHORT_STRIDE = 2, MAX_MODEL_LOG_STATES = 14 };

/* A shorter stretch is no danger, and only the longest few of a rule are studied. */
enum { MIN_STUDIED_STEPS = LARGEST + 3, MAX_STUDIED = 8 };
enum { MANY_WINDOWS = 16 };

static const Limits MODEL_LIMITS = {.max_states = 200000, .max_memory_mb = 32};

/* In bits for each step. A polynomial's rate falls by a third from one stride to the next. */
static const double MIN_RATE = 0.45, MIN_STEADINESS = 0.85;

typedef VEC(Stretch) Stretches;

WindowUses list_windows(Job job) {
    WindowUses uses = {0};
    Tuples seen = {.width = 1}; /* also the queue */
    for (uint32_t rule = 0, at = 0; rule < job.count; rule++) {
        for (tuples_intern(&seen, &job.rules[rule].formula); at < seen.count; at++) {
            Formula formula = *tuples_at(&seen, at);
            FormulaNode node = formula_node(&job.spec->formulas, formula);
            if (operator_has_window(node.op))
                VEC_PUSH(uses, (WindowUse){formula, rule});
            for (int k = 0; k < operator_arity(node.op); k++)
                tuples_intern(&seen, k ? &node.right : &node.left);
        }
    }
    tuples_free(&seen);
    return uses;
}

/* G[m..n] is polynomial in m while it is wide, so a model keeps its width, unless so many windows
 * fit in the delay that the width hardly matters. */
static uint32_t most_for_other(const Spec *spec, Stretch one, uint32_t most) {
    if (!one.steps || one.is_width)
        return most;
    FormulaNode node = formula_node(&spec->formulas, one.window);
    return node.to - node.from < node.from / MANY_WINDOWS ? 0 : WIDE;
}

/* The logarithm of the most states that a model needs on the way; NaN if it is too large. */
static double measure(Job job, uint32_t most, Stretch one) {
    Budget budget = {.limits = MODEL_LIMITS};
    job.scale = &(Scale){most, one, most_for_other(job.spec, one, most)};
    job.dump = (Dump){0};
    Dfa dfa = run_passes(job, &budget);
    dfa_free(&dfa);
    return budget.stop ? NAN : log2(budget.most_states + 1);
}

static Stretch cut_to(Stretch stretch, uint32_t steps) {
    stretch.steps = steps;
    return stretch;
}

typedef struct {
    uint32_t steps; /* of its largest model */
    double largest, rate;
    bool is_known, is_exponential;
} Trend;

/* With one stretch cut to so many steps, or all of them if it has no steps. */
static double measure_at(Job job, Stretch stretch, uint32_t steps) {
    return stretch.steps ? measure(job, SMALL, cut_to(stretch, steps))
                         : measure(job, steps, stretch);
}

static Trend trend_through(const double sizes[3], uint32_t stride, uint32_t last) {
    double early = (sizes[1] - sizes[0]) / stride, late = (sizes[2] - sizes[1]) / stride;
    return (Trend){last, sizes[2], fmin(late, 1), !isnan(early + late),
                   late >= MIN_RATE && late >= MIN_STEADINESS * early};
}

static Trend trend_of(Job job, Stretch stretch) {
    double first = measure_at(job, stretch, MIDDLE - STRIDE);
    double middle = isnan(first) ? NAN : measure_at(job, stretch, MIDDLE);
    if (!(middle - first >= MIN_RATE * STRIDE))
        return (Trend){.is_known = !isnan(middle)};
    if (middle + (middle - first) <= MAX_MODEL_LOG_STATES)
        return trend_through((double[]){first, middle, measure_at(job, stretch, LARGEST)}, STRIDE,
                             LARGEST);
    double sizes[] = {measure_at(job, stretch, MIDDLE - 2 * SHORT_STRIDE),
                      measure_at(job, stretch, MIDDLE - SHORT_STRIDE), middle};
    return trend_through(sizes, SHORT_STRIDE, MIDDLE);
}

/* From a model in which the other stretches are nearer to their real lengths, if it is small
 * enough. */
static Growth extrapolate(Job rule, Trend trend, Stretch stretch) {
    double base = fmax(trend.largest, measure(rule, WIDE, cut_to(stretch, trend.steps)));
    return (Growth){base + trend.rate * (stretch.steps - trend.steps), .window = stretch.window,
                    .steps = stretch.steps};
}

/* Other rules may keep one from growing. */
static bool is_tamed(Job all, Stretch stretch) {
    Trend trend = all.count > 1 ? trend_of(all, stretch) : (Trend){0};
    return trend.is_known && !trend.is_exponential;
}

/* Nested windows grow only as far as the shortest of those that take part. */
static Growth joint_growth(Job all, Job rule, const Stretches *stretches) {
    Trend trend = stretches->count > 1 ? trend_of(rule, (Stretch){0}) : (Trend){0};
    if (!trend.is_exponential || is_tamed(all, (Stretch){0}))
        return (Growth){0};
    for (size_t i = stretches->count; i-- > 0;) {
        double without =
            measure(rule, trend.steps, cut_to(stretches->items[i], trend.steps - STRIDE));
        if (trend.largest - without >= MIN_RATE * STRIDE)
            return extrapolate(rule, trend, stretches->items[i]);
    }
    return (Growth){0};
}

static Growth growth_of_rule(Job all, uint32_t index, const Stretches *stretches) {
    Job rule = {.spec = all.spec, .rules = &all.rules[index], .count = 1};
    for (size_t i = 0; i < stretches->count; i++) {
        Trend trend = trend_of(rule, stretches->items[i]);
        if (!trend.is_known)
            return (Growth){0};
        if (trend.is_exponential && !is_tamed(all, stretches->items[i]))
            return extrapolate(rule, trend, stretches->items[i]);
    }
    return joint_growth(all, rule, stretches);
}

static int longest_first(const void *a, const void *b) {
    const Stretch *left = a, *right = b;
    int steps = compare_numbers(right->steps, left->steps);
    return steps ? steps
                 : compare_numbers(2 * left->window + left->is_width,
                                   2 * right->window + right->is_width);
}

static void add_stretches(const Spec *spec, Formula window, Stretches *stretches) {
    FormulaNode node = formula_node(&spec->formulas, window);
    if (node.from >= MIN_STUDIED_STEPS)
        VEC_PUSH(*stretches, (Stretch){window, false, (uint32_t)node.from});
    if (node.to != UNBOUNDED && node.to - node.from >= MIN_STUDIED_STEPS)
        VEC_PUSH(*stretches, (Stretch){window, true, (uint32_t)(node.to - node.from)});
}

Growth foresee_growth(Job job, const WindowUses *windows, double enough) {
    Growth worst = {0};
    Stretches stretches = {0};
    for (size_t at = 0; at < windows->count && worst.log_states <= enough; stretches.count = 0) {
        uint32_t rule = windows->items[at].rule;
        for (; at < windows->count && windows->items[at].rule == rule; at++)
            add_stretches(job.spec, windows->items[at].formula, &stretches);
        if (stretches.count == 0)
            continue;
        qsort(stretches.items, stretches.count, sizeof *stretches.items, longest_first);
        stretches.count = stretches.count < MAX_STUDIED ? stretches.count : MAX_STUDIED;
        Growth growth = growth_of_rule(job, rule, &stretches);
        growth.rule = rule;
        worst = growth.log_states > worst.log_states ? growth : worst;
    }
    free(stretches.items);
    return worst;
}
