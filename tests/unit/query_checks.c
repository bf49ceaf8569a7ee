#include "query_checks.h"

#include "layer_checks.h"
#include "parsing.h"
#include "testing.h"

#include <math.h>
#include <string.h>

enum { MAX_TRACES = 300, MAX_STEPS = 5, MAX_WEIGHTS = 32, MAX_CLASSES = 600, SAMPLES = 20000 };

typedef long double Real;

void asked_init(Asked *asked, const Dfa *dfa, size_t batch, size_t steps) {
    size_t width = dfa->vocabulary->width, variables = dfa->vocabulary->variables.count;
    *asked = (Asked){.cells = steps * (2 + dfa->state_count + width + variables)};
    Arena *arena = &asked->arena;
    asked->query = (ltlfc_query){
        .batch = batch,
        .steps = steps,
        .x = asked->x = arena_allocate(arena, batch * steps * width + 1, sizeof(float)),
        .lengths = asked->lengths = arena_allocate(arena, batch, sizeof(int32_t)),
        .accepted = asked->accepted = arena_allocate(arena, batch, 1),
        .log_probs = arena_allocate(arena, 2 * batch, sizeof(float)),
        .result = arena_allocate(arena, batch * asked->cells, sizeof(float)),
        .values = arena_allocate(arena, batch * asked->cells, sizeof(int32_t)),
        .grad_result = asked->grad_result = arena_allocate(arena, batch * asked->cells, 4),
        .grad_x = arena_allocate(arena, batch * steps * width + 1, sizeof(float))};
    for (size_t row = 0; row < batch; row++)
        asked->lengths[row] = (int32_t)steps;
}

void asked_run(Asked *asked, const ltlfc_engine *engine, ltlfc_question question) {
    ltlfc_query *query = &asked->query;
    query->question = question;
    size_t bytes = engine->query_bytes(engine->self, query);
    assert_true(bytes > 0);
    char *workspace = memset(allocate(bytes + 1, 1), 0xff, bytes + 1);
    memset(query->result, 0xff, query->batch * asked->cells * sizeof(float));
    memset(query->values, 0x7f, query->batch * asked->cells * sizeof(int32_t));
    engine->query(engine->self, query, workspace + 1);
    if (question <= LTLFC_STATES)
        engine->query_gradient(engine->self, query, workspace + 1);
    free(workspace);
}

static void fill_variable(float *x, const Variable *variable, ltlfc_inputs inputs, bool extreme,
                          Random *random) {
    static const double EXTREMES[] = {0, 1e-30, 1e-18, 1e-9, 1, 1};
    double weights[MAX_WEIGHTS], total = 0;
    uint32_t known = random_below(random, variable->size);
    for (uint32_t k = 0; k < variable->size; k++)
        total += weights[k] = variable->given ? k == known
                              : extreme       ? EXTREMES[random_below(random, COUNT_OF(EXTREMES))]
                                              : 0.02 + random_uniform(random);
    if (total == 0)
        total = weights[0] = 1;
    bool boolean = variable_is_boolean(variable);
    /* A oneof's weights need not sum to 1. */
    total *= boolean || extreme ? 1 : 0.7 + 0.2 * random_uniform(random);
    for (uint32_t k = boolean; k < variable->size; k++) {
        double p = weights[k] / total, logit = log(weights[k]) - (boolean ? log(weights[0]) : -3);
        *x++ = (float)(inputs == LTLFC_PROBS ? p : inputs == LTLFC_LOG_PROBS ? log(p) : logit);
    }
}

void asked_fill(Asked *asked, const Dfa *dfa, bool extreme, Random *random) {
    const Vocabulary *vocabulary = dfa->vocabulary;
    size_t steps = asked->query.steps;
    memset(asked->x, 0xff, asked->query.batch * steps * vocabulary->width * sizeof(float));
    for (size_t row = 0; row < asked->query.batch; row++) {
        asked->lengths[row] = 1 + (int32_t)random_below(random, (uint32_t)steps);
        asked->accepted[row] = (uint8_t)random_below(random, 2);
        for (size_t t = 0; t < (size_t)asked->lengths[row]; t++)
            for (size_t i = 0; i < vocabulary->variables.count; i++)
                fill_variable(asked->x + (row * steps + t) * vocabulary->width +
                                  vocabulary->variables.items[i].column,
                              &vocabulary->variables.items[i], asked->query.inputs, extreme,
                              random);
    }
    for (size_t i = 0; i < asked->query.batch * asked->cells; i++)
        asked->grad_result[i] = i % 3 ? (float)random_normal(random) : 0;
}

/* One sequence of a query, with the weight of each value at each step. */
typedef struct {
    const Dfa *dfa;
    const ltlfc_query *query;
    size_t row, length, variable_count;
    const Variable *variables;
    size_t first[MAX_WEIGHTS]; /* of each variable's weights */
    Real weights[MAX_STEPS][MAX_WEIGHTS];
} Sequence;

static void weigh(const Variable *variable, ltlfc_inputs inputs, const float *x, Real *weights) {
    if (variable_is_boolean(variable) && inputs == LTLFC_LOGITS) {
        weights[0] = 1 / (1 + expl(*x));
        weights[1] = 1 / (1 + expl(-*x));
    } else if (variable_is_boolean(variable)) {
        weights[0] = inputs == LTLFC_PROBS ? 1.0L - *x : -expm1l(*x);
        weights[1] = inputs == LTLFC_PROBS ? *x : expl(*x);
    } else {
        Real total = 0;
        for (uint32_t k = 0; k < variable->size; k++)
            total += weights[k] = inputs == LTLFC_PROBS ? x[k] : expl(x[k]);
        for (uint32_t k = 0; inputs == LTLFC_LOGITS && k < variable->size; k++)
            weights[k] /= total;
    }
}

static Sequence sequence_of(const Dfa *dfa, const ltlfc_query *query, size_t row) {
    const Vocabulary *vocabulary = dfa->vocabulary;
    Sequence it = {dfa,
                   query,
                   row,
                   (size_t)query->lengths[row],
                   vocabulary->variables.count,
                   vocabulary->variables.items,
                   {0},
                   {{0}}};
    for (size_t i = 0; i < it.variable_count; i++) {
        it.first[i + 1] = it.first[i] + it.variables[i].size;
        for (size_t t = 0; t < it.length; t++)
            weigh(&it.variables[i], query->inputs,
                  query->x + (row * query->steps + t) * vocabulary->width + it.variables[i].column,
                  it.weights[t] + it.first[i]);
    }
    return it;
}

static bool next_trace(const Sequence *it, size_t length, uint32_t *values) {
    for (size_t digit = 0; digit < length * it->variable_count; digit++) {
        if (++values[digit] < it->variables[digit % it->variable_count].size)
            return true;
        values[digit] = 0;
    }
    return false;
}

/* Leaves out the weight of values[skipped], which gives the derivative by it. */
static Real weight_of(const Sequence *it, size_t length, const uint32_t *values, size_t skipped) {
    Real weight = 1, stay = it->query->stay;
    for (size_t at = 0; at < length * it->variable_count; at++) {
        size_t t = at / it->variable_count, i = at % it->variable_count;
        const Variable *variable = &it->variables[i];
        if (at != skipped)
            weight *= it->weights[t][it->first[i] + values[at]];
        if (stay > 0 && t > 0 && !variable->given)
            weight *= values[at] == values[at - it->variable_count]
                          ? stay
                          : (1 - stay) / (variable->size - 1);
    }
    return weight;
}

static size_t class_of(const Sequence *it, size_t length, const uint32_t *values) {
    uint32_t state = 0;
    for (size_t t = 0; t < length; t++)
        state = dfa_step(it->dfa, state, values + t * it->variable_count);
    return it->query->question == LTLFC_STATES ? state : it->dfa->accepting[state];
}

/* The gradient by each weight, and the sum of the sizes of its terms. */
typedef struct {
    Real slope[MAX_STEPS][MAX_WEIGHTS], size[MAX_STEPS][MAX_WEIGHTS];
} Slopes;

/* Checks the log-probabilities after `length` steps, and adds to their gradient. */
static void check_logs(const Sequence *it, size_t length, size_t classes, const float *found,
                       const float *seeds, Slopes *slopes) {
    uint32_t values[MAX_STEPS * MAX_WEIGHTS] = {0};
    Real sums[MAX_CLASSES] = {0}, total = 0, of_total = 0, size_of_total = 0;
    do {
        sums[class_of(it, length, values)] += weight_of(it, length, values, SIZE_MAX);
        total += weight_of(it, length, values, SIZE_MAX);
    } while (next_trace(it, length, values));
    bool shares = it->query->stay > 0 && total > 0;
    for (size_t k = 0; k < classes; k++) {
        double expected = (double)logl(shares ? sums[k] / total : sums[k]);
        assert_close(found[k], expected, 4e-6 * (1 + fabs(expected)));
        of_total += shares && sums[k] > 0 ? seeds[k] / total : 0;
        size_of_total += shares && sums[k] > 0 ? fabsf(seeds[k]) / total : 0;
    }
    do {
        size_t k = class_of(it, length, values);
        Real seed = sums[k] > 0 ? seeds[k] / sums[k] : 0;
        for (size_t at = 0; at < length * it->variable_count; at++) {
            size_t t = at / it->variable_count, w = it->first[at % it->variable_count] + values[at];
            Real rest = weight_of(it, length, values, at);
            slopes->slope[t][w] += (seed - of_total) * rest;
            slopes->size[t][w] += (fabsl(seed) + size_of_total) * rest;
        }
    } while (next_trace(it, length, values));
}

/* The derivative of value j's weight by the column of value k. */
static Real by_column(const Variable *variable, ltlfc_inputs inputs, const Real *weights,
                      uint32_t j, uint32_t k) {
    if (inputs == LTLFC_LOGITS && variable_is_boolean(variable))
        return (j ? 1 : -1) * weights[0] * weights[1];
    if (inputs == LTLFC_LOGITS)
        return weights[j] * ((j == k) - weights[k]);
    int sign = j == k ? 1 : -variable_is_boolean(variable);
    return sign * (inputs == LTLFC_PROBS ? 1 : weights[k]);
}

static void check_gradient(const Sequence *it, const Slopes *slopes) {
    const ltlfc_query *query = it->query;
    for (size_t at = 0; at < query->steps * it->variable_count; at++) {
        size_t t = at / it->variable_count, first = it->first[at % it->variable_count];
        const Variable *variable = &it->variables[at % it->variable_count];
        const float *found =
            query->grad_x + (it->row * query->steps + t) * it->dfa->vocabulary->width;
        for (uint32_t k = first_symbol(variable); k < variable->size; k++) {
            Real expected = 0, size = 0;
            for (uint32_t j = 0; t < it->length && !variable->given && j < variable->size; j++) {
                Real factor = by_column(variable, query->inputs, it->weights[t] + first, j, k);
                expected += factor * slopes->slope[t][first + j];
                size += fabsl(factor) * slopes->size[t][first + j];
            }
            /* A softmax's gradient is a difference from the likeliest value's. */
            if (query->inputs == LTLFC_LOGITS && t < it->length)
                size += it->weights[t][first + k] * slopes->size[t][first + k];
            assert_true(isfinite(found[symbol_column(variable, k)]));
            if (size < 1e37L)
                assert_close(found[symbol_column(variable, k)], (double)expected,
                             2e-5 * (double)size + (t < it->length ? 1e-12 : 0));
        }
    }
}

static void check_differentiable(const Sequence *it) {
    const ltlfc_query *query = it->query;
    size_t classes = query->question == LTLFC_STATES ? it->dfa->state_count : 2;
    Slopes slopes = {0};
    if (query->question == LTLFC_OUTCOME)
        check_logs(it, it->length, 2, query->log_probs + 2 * it->row,
                   query->grad_result + 2 * it->row, &slopes);
    for (size_t t = 0; query->question != LTLFC_OUTCOME && t < query->steps; t++) {
        size_t at = (it->row * query->steps + t) * classes;
        if (t < it->length)
            check_logs(it, t + 1, classes, query->result + at, query->grad_result + at, &slopes);
        for (size_t k = 0; t >= it->length && k < classes; k++)
            assert_close(query->result[at + k], 0, 0);
    }
    check_gradient(it, &slopes);
}

/* Of the traces with the outcome that is asked for. */
typedef struct {
    Real total, heaviest, with[MAX_STEPS][MAX_WEIGHTS];
} Fitting;

static bool fits(const Sequence *it, const uint32_t *values) {
    return class_of(it, it->length, values) == it->query->accepted[it->row];
}

static Fitting sum_fitting(const Sequence *it) {
    uint32_t values[MAX_STEPS * MAX_WEIGHTS] = {0};
    Fitting fitting = {0};
    do {
        Real weight = fits(it, values) ? weight_of(it, it->length, values, SIZE_MAX) : 0;
        fitting.total += weight;
        fitting.heaviest = fmaxl(fitting.heaviest, weight);
        for (size_t at = 0; at < it->length * it->variable_count; at++)
            fitting
                .with[at / it->variable_count][it->first[at % it->variable_count] + values[at]] +=
                weight;
    } while (next_trace(it, it->length, values));
    return fitting;
}

static void check_posterior(const Sequence *it) {
    Fitting fitting = sum_fitting(it);
    const float *found =
        it->query->result + it->row * it->query->steps * it->dfa->vocabulary->width;
    for (size_t t = 0; t < it->query->steps; t++) {
        for (size_t i = 0; i < it->variable_count; i++) {
            for (uint32_t k = first_symbol(&it->variables[i]); k < it->variables[i].size; k++) {
                Real weight = fitting.with[t][it->first[i] + k];
                double expected = weight > 0 ? (double)(weight / fitting.total) : 0;
                assert_close(*found++, expected, 2e-5 * expected + (weight > 0 ? 1e-12 : 0));
            }
        }
    }
}

static void check_trace(const Sequence *it) {
    Fitting fitting = sum_fitting(it);
    size_t count = it->query->steps * it->variable_count;
    const int32_t *found = it->query->values + it->row * count;
    for (size_t at = 0; at < count; at++) {
        if (fitting.total > 0 && at < it->length * it->variable_count)
            assert_in_range(found[at], 0, it->variables[at % it->variable_count].size - 1);
        else
            assert_int_equal(found[at], -1);
    }
    if (fitting.total == 0)
        return;
    Real weight = weight_of(it, it->length, (const uint32_t *)found, SIZE_MAX);
    assert_true(fits(it, (const uint32_t *)found) && weight > 0);
    if (it->query->question == LTLFC_DECODE)
        assert_close((double)(weight / fitting.heaviest), 1, 2e-5);
}

static size_t affordable_steps(const Dfa *dfa) {
    double letters = 1;
    for (size_t i = 0; i < dfa->vocabulary->variables.count; i++)
        letters *= dfa->vocabulary->variables.items[i].size;
    size_t steps = 2;
    while (steps < MAX_STEPS && pow(letters, (double)steps + 1) <= MAX_TRACES)
        steps++;
    return steps;
}

void check_questions(const ltlfc_engine *engine, const Dfa *dfa, Random *random) {
    static const float STAYS[] = {0, 0, 0, 0.95f, 0.5f, 0.1f, 1};
    static const size_t BATCHES[] = {1, 3, 9, 18};
    assert_true(dfa->state_count <= MAX_CLASSES);
    Asked asked;
    asked_init(&asked, dfa, BATCHES[random_below(random, COUNT_OF(BATCHES))],
               affordable_steps(dfa));
    asked.query.inputs = random_below(random, 3);
    asked.query.stay = STAYS[random_below(random, COUNT_OF(STAYS))];
    asked.query.seed = random_below(random, 1000);
    asked_fill(&asked, dfa, random_below(random, 2), random);
    for (ltlfc_question question = LTLFC_OUTCOME; question <= LTLFC_SAMPLE; question++) {
        asked_run(&asked, engine, question);
        for (size_t row = 0; row < asked.query.batch; row++) {
            Sequence sequence = sequence_of(dfa, &asked.query, row);
            (question <= LTLFC_STATES      ? check_differentiable
             : question == LTLFC_POSTERIOR ? check_posterior
                                           : check_trace)(&sequence);
        }
    }
    arena_free(&asked.arena);
}

void check_samples(const ltlfc_engine *engine, const Dfa *dfa, float stay, Random *random) {
    size_t steps = affordable_steps(dfa), cells = steps * dfa->vocabulary->width;
    size_t count = steps * dfa->vocabulary->variables.count;
    Asked asked;
    asked_init(&asked, dfa, SAMPLES, steps);
    asked.query.stay = stay;
    for (size_t i = 0; i < SAMPLES * cells; i++)
        asked.x[i] = i < cells ? 0.1f + 0.8f * (float)random_uniform(random) : asked.x[i % cells];
    memset(asked.accepted, 1, SAMPLES);
    asked_run(&asked, engine, LTLFC_SAMPLE);
    Sequence it = sequence_of(dfa, &asked.query, 0);
    Real total = sum_fitting(&it).total;
    uint32_t values[MAX_STEPS * MAX_WEIGHTS] = {0};
    do {
        double share =
            fits(&it, values) ? (double)(weight_of(&it, steps, values, SIZE_MAX) / total) : 0;
        int drawn = 0;
        for (size_t row = 0; row < SAMPLES; row++)
            drawn += memcmp(asked.query.values + row * count, values, count * sizeof *values) == 0;
        assert_close(drawn, SAMPLES * share, 5 * sqrt(SAMPLES * share) + (share > 0));
    } while (next_trace(&it, steps, values));
    arena_free(&asked.arena);
}

/* Rejection needs b never to hold, which is all but impossible, and a to fail at some step, which
 * is all but certain. So b's posterior is 0, its gradient is -p, and a is left as it was. */
static void check_long_rejection(const ltlfc_engine *engine, float spread) {
    enum { BATCH = 17, STEPS = 2000, CELLS = BATCH * STEPS * 2 };
    Random random = {11};
    Spec spec = spec_from(AGAINST_THE_ODDS);
    Asked asked;
    asked_init(&asked, &(Dfa){.vocabulary = &spec.vocabulary}, BATCH, STEPS);
    asked.query.inputs = LTLFC_LOGITS;
    double expected[BATCH] = {0};
    for (size_t i = 0; i < CELLS; i++) {
        asked.x[i] = spread * (2 * (float)random_uniform(&random) - 1);
        expected[i / 2 / STEPS] -= i % 2 ? (double)log1pl(expl(asked.x[i])) : 0;
    }
    for (size_t row = 0; row < BATCH; row++)
        asked.grad_result[2 * row] = 1;
    asked_run(&asked, engine, LTLFC_OUTCOME);
    for (size_t row = 0; row < BATCH; row++)
        assert_close(asked.query.log_probs[2 * row], expected[row], -1e-6 * expected[row]);
    asked_run(&asked, engine, LTLFC_POSTERIOR);
    for (size_t i = 0; i < CELLS; i++) {
        double p = 1 / (1 + exp(-(double)asked.x[i]));
        assert_close(asked.query.result[i], i % 2 ? 0 : p, 1e-5 * p + 1e-30);
        assert_close(asked.query.grad_x[i], i % 2 ? -p : 0, 2e-4 * p + 1e-30);
    }
    asked_run(&asked, engine, LTLFC_DECODE);
    for (size_t i = 0; i < CELLS; i++)
        assert_int_equal(asked.query.values[i], i % 2 == 0 && asked.x[i] > 0);
    arena_free(&asked.arena);
    spec_free(&spec);
}

void check_long_sequences(const ltlfc_engine *engine) {
    check_long_rejection(engine, 10);
    check_long_rejection(engine, 1000);
}
