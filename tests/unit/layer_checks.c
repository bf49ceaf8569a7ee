#include "layer_checks.h"

#include "automata/guards.h"
#include "testing.h"

#include <math.h>
#include <string.h>

enum { BATCH = 11, MAX_TRACES = 300, MAX_STEPS = 6, MAX_CELLS = 256 };

Pass pass_new(size_t batch, size_t steps, size_t width) {
    Pass pass = {batch,
                 steps,
                 width,
                 .probs = allocate(batch * steps * width, sizeof(float)),
                 .log_probs = allocate(2 * batch, sizeof(float)),
                 .grad_log_probs = allocate(2 * batch, sizeof(float)),
                 .grad_probs = allocate(batch * steps * width, sizeof(float)),
                 .lengths = allocate(batch, sizeof(int32_t))};
    for (size_t i = 0; i < batch; i++)
        pass.lengths[i] = (int32_t)steps;
    return pass;
}

/* The workspace is misaligned, and it and the results start as NaN. */
void pass_run(const ltlfc_engine *engine, Pass *pass) {
    size_t bytes = engine->workspace_bytes(engine->self, pass->batch, pass->steps);
    char *workspace = memset(allocate(bytes + 1, 1), 0xff, bytes + 1);
    memset(pass->grad_probs, 0xff, pass->batch * pass->steps * pass->width * sizeof(float));
    engine->forward(engine->self, pass->probs, pass->lengths, pass->batch, pass->steps,
                    pass->log_probs, workspace + 1);
    engine->backward(engine->self, pass->probs, pass->lengths, pass->batch, pass->steps,
                     pass->grad_log_probs, pass->grad_probs, workspace + 1);
    free(workspace);
}

void pass_free(Pass *pass) {
    free(pass->probs);
    free(pass->log_probs);
    free(pass->grad_log_probs);
    free(pass->grad_probs);
    free(pass->lengths);
}

void assert_close(double found, double expected, double tolerance) {
    if (found != expected && !(isfinite(expected) && fabs(found - expected) <= tolerance))
        fail_msg("found %.9g, expected %.9g within %.3g", found, expected, tolerance);
}

static double random_weight(Random *random, bool extreme) {
    static const double EXTREMES[] = {0, 0, 1e-30, 1e-18, 1, 1};
    return extreme ? EXTREMES[random_below(random, COUNT_OF(EXTREMES))]
                   : 0.02 + random_uniform(random);
}

static void fill_step(float *step, const Vocabulary *vocabulary, bool extreme, Random *random) {
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        float *p = step + variable->column;
        uint32_t columns = variable_is_boolean(variable) ? 1 : variable->size;
        double total = variable_is_boolean(variable) ? random_weight(random, extreme) : 0;
        for (uint32_t k = 0; k < columns; k++)
            total += p[k] = (float)random_weight(random, extreme);
        for (uint32_t k = 0; k < columns; k++)
            p[k] = (float)(total > 0 ? p[k] / total : k == 0);
    }
}

/* Padding is NaN. */
static Pass random_pass(const Vocabulary *vocabulary, size_t steps, bool extreme, Random *random) {
    Pass pass = pass_new(BATCH, steps, vocabulary->width);
    assert_true(steps * pass.width <= MAX_CELLS);
    memset(pass.probs, 0xff, BATCH * steps * pass.width * sizeof(float));
    for (size_t i = 0; i < BATCH; i++) {
        pass.lengths[i] = 1 + (int32_t)random_below(random, (uint32_t)steps);
        for (size_t t = 0; t < (size_t)pass.lengths[i]; t++)
            fill_step(pass.probs + (i * steps + t) * pass.width, vocabulary, extreme, random);
        for (size_t k = 0; k < 2; k++)
            pass.grad_log_probs[2 * i + k] = (i + k) % 3 ? (float)random_normal(random) : 0;
    }
    return pass;
}

/* By outcome: its probability, the derivatives of that, and the sizes of their terms. */
typedef struct {
    long double total[2], slope[2][MAX_CELLS], size[2][MAX_CELLS];
} Sums;

static void add_trace(Sums *sums, const Dfa *dfa, const Trace *trace, const float *probs) {
    const Vocabulary *vocabulary = dfa->vocabulary;
    size_t variables = vocabulary->variables.count, count = trace->length * variables;
    size_t cells[MAX_CELLS];
    bool negated[MAX_CELLS];
    long double factors[MAX_CELLS], before[MAX_CELLS + 1], after = 1;
    before[0] = 1;
    for (size_t i = 0; i < count; i++) {
        const Variable *variable = &vocabulary->variables.items[i % variables];
        bool boolean = variable_is_boolean(variable);
        cells[i] =
            i / variables * vocabulary->width + variable->column + (boolean ? 0 : trace->values[i]);
        negated[i] = boolean && !trace->values[i];
        factors[i] = negated[i] ? 1.0L - probs[cells[i]] : probs[cells[i]];
        before[i + 1] = before[i] * factors[i];
    }
    int outcome = dfa_accepts(dfa, trace);
    sums->total[outcome] += before[count];
    for (size_t i = count; i-- > 0; after *= factors[i]) {
        sums->slope[outcome][cells[i]] += (negated[i] ? -1 : 1) * before[i] * after;
        sums->size[outcome][cells[i]] += before[i] * after;
    }
}

static void sum_all_traces(Sums *sums, const Dfa *dfa, size_t length, const float *probs) {
    size_t variables = dfa->vocabulary->variables.count, digit;
    uint32_t values[MAX_CELLS] = {0};
    do {
        add_trace(sums, dfa, &(Trace){.length = length, .values = values}, probs);
        for (digit = 0; digit < length * variables; digit++) {
            if (++values[digit] < dfa->vocabulary->variables.items[digit % variables].size)
                break;
            values[digit] = 0;
        }
    } while (digit < length * variables);
}

static void check_exact_row(const Pass *pass, size_t row, const Dfa *dfa) {
    size_t cells = pass->steps * pass->width;
    Sums sums = {0};
    sum_all_traces(&sums, dfa, (size_t)pass->lengths[row], pass->probs + row * cells);
    for (size_t k = 0; k < 2; k++) {
        double expected = (double)logl(sums.total[k]);
        assert_close(pass->log_probs[2 * row + k], expected, 2e-6 * (1 + fabs(expected)));
    }
    for (size_t cell = 0; cell < cells; cell++) {
        long double expected = 0, size = 0;
        for (size_t k = 0; k < 2; k++) {
            long double seed =
                sums.total[k] > 0 ? pass->grad_log_probs[2 * row + k] / sums.total[k] : 0;
            expected += seed * sums.slope[k][cell];
            size += fabsl(seed) * sums.size[k][cell];
        }
        float found = pass->grad_probs[row * cells + cell];
        assert_true(isfinite(found));
        if (size < 1e37L)
            assert_close(found, (double)expected, 1e-5 * (double)size + 1e-12);
    }
}

static double fuzzy_and(Semantics semantics, double a, double b) {
    return semantics == SEMANTICS_PRODUCT ? a * b
           : semantics == SEMANTICS_GODEL ? fmin(a, b)
                                          : fmax(0, a + b - 1);
}

static double fuzzy_or(Semantics semantics, double a, double b) {
    return 1 - fuzzy_and(semantics, 1 - a, 1 - b);
}

static double literal_truth(const Variable *variable, const bool *allowed, Semantics semantics,
                            const double *p) {
    if (variable_is_boolean(variable))
        return allowed[1] ? p[0] : 1 - p[0];
    double any_allowed = 0, none_other = 1;
    uint32_t count = 0;
    for (uint32_t k = 0; k < variable->size; k++) {
        count += allowed[k];
        if (allowed[k])
            any_allowed = fuzzy_or(semantics, any_allowed, p[k]);
        else
            none_other = fuzzy_and(semantics, none_other, 1 - p[k]);
    }
    return 2 * count <= variable->size ? any_allowed : none_other;
}

static double guard_truth(const Dfa *dfa, const Edge *edge, Semantics semantics, const double *p) {
    double guard = 0;
    for (const Cube *cube = edge->cubes; cube < edge->cubes + edge->count; cube++) {
        double all = 1;
        for (size_t i = 0; i < cube->count; i++) {
            const Variable *variable =
                &dfa->vocabulary->variables.items[cube->literals[i].variable];
            all = fuzzy_and(semantics, all,
                            literal_truth(variable, cube->literals[i].allowed, semantics,
                                          p + variable->column));
        }
        guard = fuzzy_or(semantics, guard, all);
    }
    return guard;
}

static double fuzzy_truth(const Dfa *dfa, const Edges *edges, Semantics semantics, const double *p,
                          size_t length) {
    size_t states = dfa->state_count;
    double *all = allocate((length + 1) * states, sizeof *all), *q = all, truth = 0;
    q[0] = 1;
    for (size_t t = 0; t < length; t++, q += states, p += dfa->vocabulary->width) {
        for (size_t i = 0; i < edges->list.count; i++) {
            const Edge *edge = &edges->list.items[i];
            double flow = fuzzy_and(semantics, q[edge->from], guard_truth(dfa, edge, semantics, p));
            q[states + edge->to] = fuzzy_or(semantics, q[states + edge->to], flow);
        }
    }
    for (size_t state = 0; state < states; state++)
        truth = dfa->accepting[state] ? fuzzy_or(semantics, truth, q[state]) : truth;
    free(all);
    return truth;
}

static void check_fuzzy_row(const Pass *pass, size_t row, const Dfa *dfa, const Edges *edges,
                            Semantics semantics) {
    const double nudge = 1e-6;
    size_t cells = pass->steps * pass->width, length = (size_t)pass->lengths[row];
    double p[MAX_CELLS] = {0};
    for (size_t cell = 0; cell < length * pass->width; cell++)
        p[cell] = pass->probs[row * cells + cell];
    double truth = fuzzy_truth(dfa, edges, semantics, p, length);
    assert_true(isfinite(pass->log_probs[2 * row]) && isfinite(pass->log_probs[2 * row + 1]));
    assert_close(expf(pass->log_probs[2 * row]), 1 - truth, 5e-6);
    assert_close(expf(pass->log_probs[2 * row + 1]), truth, 5e-6);
    for (size_t cell = 0; truth > 0.01 && truth < 0.99 && cell < cells; cell++) {
        double slopes[2], centre = p[cell];
        for (int side = 0; side < 2; side++) {
            p[cell] = centre + (side ? nudge : -nudge);
            slopes[side] =
                (fuzzy_truth(dfa, edges, semantics, p, length) - truth) / (p[cell] - centre);
        }
        p[cell] = centre;
        double reject = pass->grad_log_probs[2 * row] / (1 - truth);
        double accept = pass->grad_log_probs[2 * row + 1] / truth;
        /* Lukasiewicz sums of a oneof's values sit on a kink, where no gradient is the right one.
         */
        if (fabs(slopes[0] - slopes[1]) < 1e-4)
            assert_close(pass->grad_probs[row * cells + cell], (accept - reject) * slopes[0],
                         (fabs(accept) + fabs(reject)) * (1e-3 * fabs(slopes[0]) + 1e-6));
    }
}

static size_t affordable_steps(const Vocabulary *vocabulary) {
    double letters = 1;
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        letters *= vocabulary->variables.items[i].size;
    size_t steps = 2;
    while (steps < MAX_STEPS && pow(letters, (double)steps + 1) <= MAX_TRACES)
        steps++;
    return steps;
}

void check_engine(const ltlfc_engine *engine, const Dfa *dfa, Semantics semantics, Random *random) {
    bool exact = semantics == SEMANTICS_EXACT;
    Edges edges = {0};
    Error error;
    if (!exact)
        assert_ok(dfa_edges(dfa, 100000, &edges, &error), error);
    for (int extreme = 0; extreme <= exact; extreme++) {
        Pass pass =
            random_pass(dfa->vocabulary, affordable_steps(dfa->vocabulary), extreme, random);
        pass_run(engine, &pass);
        for (size_t row = 0; row < BATCH; row++) {
            if (exact)
                check_exact_row(&pass, row, dfa);
            else
                check_fuzzy_row(&pass, row, dfa, &edges, semantics);
        }
        pass_free(&pass);
    }
    edges_free(&edges);
}

/* Row 0: b is likely, so rejection needs it never to hold. Row 1: b never holds, so acceptance
 * needs a to hold throughout. Each is labelled with its unlikely outcome. */
void check_against_the_odds(const ltlfc_engine *engine) {
    const size_t steps = 10000;
    Pass pass = pass_new(2, steps, 2);
    float *first = pass.probs, *second = pass.probs + 2 * steps;
    double log_never_b = 0, log_always_a = 0;
    for (size_t t = 0; t < steps; t++) {
        first[2 * t] = second[2 * t] = 0.1f + 0.1f * (float)(t % 8);
        first[2 * t + 1] = 0.2f + 0.1f * (float)(t % 7);
        log_always_a += log((double)second[2 * t]);
        log_never_b += log(1.0 - first[2 * t + 1]);
    }
    pass.grad_log_probs[0] = pass.grad_log_probs[3] = 1;
    pass_run(engine, &pass);
    const double expected[] = {log_never_b, 0, 0, log_always_a};
    for (size_t i = 0; i < 4; i++)
        assert_close(pass.log_probs[i], expected[i], 2e-3);
    for (size_t t = 0; t < steps; t++) {
        const float *found = pass.grad_probs + 2 * t;
        assert_close(found[1] * (first[2 * t + 1] - 1.0), 1, 1e-3);
        assert_close(found[2 * steps] * second[2 * t], 1, 1e-3);
        /* Truly about e^9000: as large as a float can safely be. */
        assert_true(isfinite(found[2 * steps + 1]) && found[2 * steps + 1] > 1e37f);
    }
    pass_free(&pass);
}
