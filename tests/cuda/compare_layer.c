/* Puts every question to a generated layer, named `tested`, on the CPU and on the GPU, and compares
 * values and gradients. It prints a digest of the GPU's bits.
 * Usage: compare_layer BATCH STEPS EVERY [sample]. Of the 36 combinations of question, inputs and
 * stay, it tries one in EVERY. */
#include "tested_cuda.h"

#include "base/random.h"

#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = TESTED_COLUMNS, STATES = TESTED_LAYER_STATES, VARIABLES = TESTED_LAYER_VARIABLES };

/* Each variable's columns, of which a Boolean has one. */
static const int WIDTHS[VARIABLES] = {TESTED_WIDTHS};

/* What a row of the batch is like, in turn. */
typedef enum {
    ROW_SMOOTH,
    ROW_SHARP,
    ROW_CRISP,
    ROW_SHORT,
    ROW_EMPTY,
    ROW_SPOILT,
    ROW_KINDS
} RowKind;

typedef struct {
    ltlfc_query query;               /* on the host */
    size_t results, values, columns; /* how many of each */
    cudaStream_t stream;
    void *blocks[16];
    size_t block_count;
} Trial;

typedef struct {
    float *log_probs, *result, *grad_x;
    int32_t *values;
} Answer;

static void expect(bool holds, const ltlfc_query *query, const char *what, size_t at, double ours,
                   double theirs) {
    if (holds)
        return;
    fprintf(stderr, "question %d, inputs %d, stay %g: %s[%zu] is %.9g on the GPU, not %.9g\n",
            query->question, query->inputs, query->stay, what, at, ours, theirs);
    exit(1);
}

static void expect_success(const Trial *trial, int status) {
    expect(status == 0, &trial->query, "status", 0, status, 0);
}

static void draw_variable(Random *random, RowKind kind, ltlfc_inputs inputs, int width, float *x) {
    double logits[COLUMNS], total = width == 1; /* a Boolean's other logit is 0 */
    double spread = kind != ROW_SHARP ? 2 : inputs == LTLFC_PROBS ? 12 : 150;
    uint32_t chosen = random_below(random, width == 1 ? 2 : width);
    for (int k = 0; k < width; k++)
        total += exp(logits[k] = spread * (2 * random_uniform(random) - 1));
    for (int k = 0; k < width; k++) {
        double log_prob = logits[k] - log(total);
        if (kind == ROW_CRISP) {
            logits[k] = (uint32_t)k == chosen ? INFINITY : -INFINITY;
            log_prob = fmin(0, logits[k]);
        }
        x[k] = (float)(inputs == LTLFC_PROBS       ? exp(log_prob)
                       : inputs == LTLFC_LOG_PROBS ? log_prob
                                                   : logits[k]);
    }
}

/* Padding is NaN, in the inputs and in the gradient that comes back. */
static void draw_row(Random *random, const Trial *trial, size_t row, float *x, float *grad,
                     int32_t *length) {
    const ltlfc_query *query = &trial->query;
    RowKind kind = (RowKind)(row % ROW_KINDS);
    *length = kind == ROW_EMPTY   ? -1
              : kind == ROW_SHORT ? 1
              : row < 2           ? (int32_t)(query->steps + row)
                                  : 1 + (int32_t)random_below(random, (uint32_t)query->steps);
    size_t width = trial->results / query->batch / query->steps;
    for (size_t t = 0; t < query->steps; t++, x += COLUMNS) {
        for (int v = 0, column = 0; v < VARIABLES; column += WIDTHS[v++])
            draw_variable(random, kind, query->inputs, WIDTHS[v], x + column);
        for (size_t k = 0; k < COLUMNS && ((int32_t)t >= *length || kind == ROW_SPOILT); k++)
            x[k] = NAN;
        for (size_t k = 0; k < width && query->question != LTLFC_OUTCOME; k++)
            *grad++ = (int32_t)t < *length ? (float)random_uniform(random) - 0.3f : NAN;
    }
    for (size_t k = 0; k < 2 && query->question == LTLFC_OUTCOME; k++)
        grad[k] = (float)random_uniform(random) - 0.3f;
}

static void *on_device(Trial *trial, const void *contents, size_t bytes) {
    void *block = NULL;
    expect_success(trial, cudaMalloc(&block, bytes + !bytes));
    if (contents)
        expect_success(trial, cudaMemcpy(block, contents, bytes, cudaMemcpyHostToDevice));
    return trial->blocks[trial->block_count++] = block;
}

static Answer new_answer(const Trial *trial) {
    return (Answer){calloc(2 * trial->query.batch, sizeof(float)),
                    calloc(trial->results + 1, sizeof(float)),
                    calloc(trial->columns, sizeof(float)), calloc(trial->values, sizeof(int32_t))};
}

static void free_answer(Answer answer) {
    free(answer.log_probs);
    free(answer.result);
    free(answer.grad_x);
    free(answer.values);
}

static bool has_gradient(const ltlfc_query *query) {
    return query->question <= LTLFC_STATES;
}

static bool has_result(const ltlfc_query *query) {
    return query->question != LTLFC_OUTCOME && query->question <= LTLFC_POSTERIOR;
}

static Answer ask_cpu(const Trial *trial) {
    Answer answer = new_answer(trial);
    ltlfc_query query = trial->query;
    query.log_probs = answer.log_probs;
    query.result = answer.result;
    query.values = answer.values;
    query.grad_x = answer.grad_x;
    void *workspace = malloc(tested_query_bytes(&query));
    tested_answer(&query, workspace);
    if (has_gradient(&query))
        tested_differentiate(&query, workspace);
    free(workspace);
    return answer;
}

static void fetch(const Trial *trial, bool wanted, void *to, const void *from, size_t count) {
    if (wanted)
        expect_success(trial, cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyDeviceToHost));
}

static Answer ask_gpu(Trial *trial) {
    ltlfc_query query = trial->query;
    size_t batch = query.batch, seeds = has_result(&query) ? trial->results : 2 * batch;
    query.x = on_device(trial, query.x, trial->columns * sizeof(float));
    query.lengths = on_device(trial, query.lengths, batch * sizeof(int32_t));
    query.accepted = on_device(trial, query.accepted, batch);
    query.grad_result = on_device(trial, query.grad_result, seeds * sizeof(float));
    query.log_probs = on_device(trial, NULL, 2 * batch * sizeof(float));
    query.result = on_device(trial, NULL, trial->results * sizeof(float));
    query.values = on_device(trial, NULL, trial->values * sizeof(int32_t));
    query.grad_x = on_device(trial, NULL, trial->columns * sizeof(float));
    char *workspace = (char *)on_device(trial, NULL, tested_cuda_query_bytes(&query) + 1) + 1;
    if (query.question == LTLFC_OUTCOME && query.inputs == LTLFC_PROBS && query.stay == 0) {
        expect_success(trial, tested_cuda_forward(query.x, query.lengths, batch, query.steps,
                                                  query.log_probs, workspace, trial->stream));
        expect_success(trial, tested_cuda_backward(query.x, query.lengths, batch, query.steps,
                                                   query.grad_result, query.grad_x, workspace,
                                                   trial->stream));
    } else {
        expect_success(trial, tested_cuda_answer(&query, workspace, trial->stream));
        if (has_gradient(&query))
            expect_success(trial, tested_cuda_differentiate(&query, workspace, trial->stream));
    }
    Answer answer = new_answer(trial);
    fetch(trial, query.question != LTLFC_DECODE, answer.log_probs, query.log_probs, 2 * batch);
    fetch(trial, has_result(&query), answer.result, query.result, trial->results);
    fetch(trial, has_gradient(&query), answer.grad_x, query.grad_x, trial->columns);
    fetch(trial, query.question >= LTLFC_DECODE, answer.values, query.values, trial->values);
    while (trial->block_count > 0)
        cudaFree(trial->blocks[--trial->block_count]);
    return answer;
}

/* Errors count against the largest of each `width` numbers, or against `floor` if that is more. */
static void compare(const Trial *trial, const char *what, const float *ours, const float *theirs,
                    size_t count, size_t width, double floor) {
    size_t per_row = count / trial->query.batch;
    double tolerance = 1e-4 + 2e-7 * (double)trial->query.steps;
    for (size_t first = 0; first < count; first += width) {
        double scale = floor;
        for (size_t i = first; i < first + width; i++)
            scale = isfinite(theirs[i]) ? fmax(scale, fabsf(theirs[i])) : scale;
        for (size_t i = first; i < first + width && i / per_row % ROW_KINDS != ROW_SPOILT; i++) {
            bool both_cut = fabsf(ours[i]) > 1e37f && ours[i] / theirs[i] > 0.4f;
            expect(ours[i] == theirs[i] || fabsf(ours[i] - theirs[i]) <= tolerance * scale ||
                       both_cut,
                   &trial->query, what, i, ours[i], theirs[i]);
        }
    }
}

/* The logarithm of the weight of a row's trace, less a constant, if it has the asked outcome. */
static double weigh_trace(const ltlfc_query *asked, size_t row, const int32_t *values) {
    size_t steps = asked->steps;
    float *x = calloc(1 + steps * COLUMNS, sizeof *x), log_probs[2];
    double weight = 0;
    values += row * steps * VARIABLES;
    for (size_t t = 0; t < steps && values[0] >= 0; t++, values += VARIABLES) {
        const float *own = asked->x + (row * steps + t) * COLUMNS;
        for (int v = 0, column = 0; v < VARIABLES; column += WIDTHS[v++]) {
            bool boolean = WIDTHS[v] == 1;
            x[t * COLUMNS + column + (boolean ? 0 : values[v])] = boolean ? (float)values[v] : 1;
            weight +=
                log(boolean && !values[v] ? 1 - own[column] : own[column + !boolean * values[v]]);
            if (t > 0 && asked->stay > 0 && !(TESTED_GIVENS >> v & 1))
                weight += log(values[v] == values[v - VARIABLES]
                                  ? asked->stay
                                  : (1 - asked->stay) / (float)(boolean ? 1 : WIDTHS[v] - 1));
        }
    }
    void *workspace = malloc(tested_workspace_bytes(1, steps));
    tested_forward(x, asked->lengths + row, 1, steps, log_probs, workspace);
    free(workspace);
    free(x);
    return weight + log_probs[asked->accepted[row]];
}

/* Ties and random numbers differ, so traces are compared by their weights. */
static void compare_traces(const Trial *trial, const int32_t *ours, const int32_t *theirs) {
    const ltlfc_query *query = &trial->query;
    size_t per_row = query->steps * VARIABLES;
    for (size_t row = 0; row < query->batch; row++) {
        if (row % ROW_KINDS == ROW_SPOILT)
            continue;
        for (size_t i = row * per_row; i < (row + 1) * per_row; i++)
            expect((ours[i] < 0) == (theirs[i] < 0), query, "values", i, ours[i], theirs[i]);
        if (theirs[row * per_row] < 0 || query->inputs != LTLFC_PROBS)
            continue;
        double a = weigh_trace(query, row, ours), b = weigh_trace(query, row, theirs);
        expect(query->question == LTLFC_DECODE ? fabs(a - b) < 1e-3 + 1e-6 * fabs(b) : isfinite(a),
               query, "the weight of a trace", row, a, b);
    }
}

static uint64_t digest(uint64_t hash, const void *words, size_t count) {
    for (size_t i = 0; i < count * sizeof(float); i++)
        hash = (hash ^ ((const uint8_t *)words)[i]) * 0x100000001b3u;
    return hash;
}

static void check_answers(const Trial *trial, Answer gpu, Answer cpu) {
    const ltlfc_query *query = &trial->query;
    size_t per_row = query->steps * COLUMNS;
    compare(trial, "log_probs", gpu.log_probs, cpu.log_probs, 2 * query->batch, 1, 1);
    if (has_result(query))
        compare(trial, "result", gpu.result, cpu.result, trial->results, 1, 1);
    if (has_gradient(query))
        compare(trial, "grad_x", gpu.grad_x, cpu.grad_x, trial->columns, per_row, 1e-2);
    if (query->question >= LTLFC_DECODE)
        compare_traces(trial, gpu.values, cpu.values);
    if (query->batch > ROW_SPOILT && query->question == LTLFC_OUTCOME && isnan(cpu.log_probs[11]))
        expect(isnan(gpu.log_probs[11]), query, "log_probs", 11, gpu.log_probs[11], NAN);
}

static uint64_t run_trial(ltlfc_query query, cudaStream_t stream, uint64_t hash) {
    size_t steps = query.batch * query.steps;
    size_t width = query.question == LTLFC_STATES     ? STATES
                   : query.question == LTLFC_PREFIXES ? 2
                                                      : COLUMNS;
    Trial trial = {query, steps * width, steps * VARIABLES, steps * COLUMNS, .stream = stream};
    float *x = calloc(trial.columns, sizeof *x),
          *grad = calloc(trial.results + 2 * query.batch, sizeof *grad);
    int32_t *lengths = calloc(query.batch, sizeof *lengths);
    uint8_t *accepted = calloc(query.batch, 1);
    Random random = random_seeded(query.question, query.inputs);
    for (size_t row = 0; row < query.batch; row++) {
        size_t seeds = query.question == LTLFC_OUTCOME ? 2 : query.steps * width;
        draw_row(&random, &trial, row, x + row * query.steps * COLUMNS, grad + row * seeds,
                 lengths + row);
        accepted[row] = random_below(&random, 3) > 0;
    }
    trial.query.x = x;
    trial.query.grad_result = grad;
    trial.query.lengths = lengths;
    trial.query.accepted = accepted;
    Answer cpu = ask_cpu(&trial), gpu = ask_gpu(&trial);
    check_answers(&trial, gpu, cpu);
    hash = digest(digest(hash, gpu.log_probs, 2 * query.batch), gpu.result, trial.results);
    hash = digest(digest(hash, gpu.grad_x, trial.columns), gpu.values, trial.values);
    free_answer(cpu);
    free_answer(gpu);
    free_answer((Answer){x, grad, NULL, lengths});
    free(accepted);
    return hash;
}

/* Draws from one sequence many times over, and compares the first variable with its posterior. */
static void check_sampling(ltlfc_query query, cudaStream_t stream) {
    enum { DRAWS = 400, STEPS = 3 };
    static float x[DRAWS][STEPS][COLUMNS], unused[DRAWS][2];
    static int32_t lengths[DRAWS];
    static uint8_t accepted[DRAWS];
    Random random = {1};
    for (size_t t = 0; t < STEPS; t++)
        for (int v = 0, column = 0; v < VARIABLES; column += WIDTHS[v++])
            draw_variable(&random, ROW_SMOOTH, LTLFC_PROBS, WIDTHS[v], &x[0][t][column]);
    for (size_t row = 0; row < DRAWS; row++) {
        memmove(x[row], x[0], sizeof x[0]);
        lengths[row] = STEPS;
        accepted[row] = 1;
    }
    query = (ltlfc_query){LTLFC_SAMPLE,         .stay = query.stay, .batch = DRAWS,
                          .steps = STEPS,       .x = x[0][0],       .lengths = lengths,
                          .accepted = accepted, .seed = 5,          .grad_result = unused[0]};
    size_t steps = (size_t)DRAWS * STEPS;
    Trial trial = {query, steps * COLUMNS, steps * VARIABLES, steps * COLUMNS, .stream = stream};
    Answer gpu = ask_gpu(&trial);
    trial.query.question = LTLFC_POSTERIOR;
    Answer cpu = ask_cpu(&trial);
    for (size_t t = 0; t < STEPS; t++) {
        double share = 0, chance = cpu.result[t * COLUMNS];
        for (size_t row = 0; row < DRAWS; row++)
            share +=
                (gpu.values[(row * STEPS + t) * VARIABLES] == (WIDTHS[0] == 1)) / (double)DRAWS;
        expect(fabs(share - chance) <= 0.005 + 4 * sqrt(fabs(chance * (1 - chance)) / DRAWS),
               &query, "the share of draws", t, share, chance);
    }
    free_answer(cpu);
    free_answer(gpu);
}

int main(int argc, char **argv) {
    cudaStream_t stream;
    if (argc < 4 || cudaStreamCreate(&stream) != cudaSuccess)
        return 2;
    ltlfc_query query = {.batch = strtoul(argv[1], NULL, 10), .steps = strtoul(argv[2], NULL, 10)};
    uint64_t hash = 0, trials = 0;
    for (size_t turn = 0; turn < 36; turn += strtoul(argv[3], NULL, 10)) {
        query.stay = turn / 18 ? 0.9f : 0;
        query.question = (ltlfc_question)(turn / 3 % 6);
        query.inputs = (ltlfc_inputs)(turn % 3);
        if (!tested_cuda_query_bytes(&query) || !tested_query_bytes(&query))
            continue;
        hash = run_trial(query, stream, hash);
        trials++;
        if (argc > 4 && query.question == LTLFC_SAMPLE && query.inputs == LTLFC_PROBS)
            check_sampling(query, stream);
    }
    printf("{\"trials\": %llu, \"digest\": \"%016llx\"}\n", (unsigned long long)trials,
           (unsigned long long)hash);
    return 0;
}
