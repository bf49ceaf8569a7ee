#include "bench/bench.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/random.h"
#include "bench/crisp.h"
#include "bench/race.h"
#include "soft/interpreter.h"

#include <math.h>
#include <string.h>

enum { BATCH = 64, MOST_STEPS = 100, LAST_ACCEPTING_VERDICT = 1 };
static const double RACE_SECONDS = 0.2;
static const float LEAST_PLAIN_LOG_PROB = -55; /* 2^-80 */
/* Between log-probabilities; for gradients, as a share of the largest. */
static const double TOLERANCE = 1e-3;

typedef struct {
    const Job *job;
    const BenchMonitor *generated;
    CrispInterpreter *interpreter; /* these two where there is work for them */
    BenchParts *parts;
    char *events;
    void *monitor;
} Monitors;

static void interpret(const Monitors *both, size_t start, size_t count) {
    if (both->interpreter)
        crisp_run(both->interpreter, start, count);
    if (both->parts)
        both->generated->parts->run(both->parts, start, count);
}

static bool agrees_with_interpreter(const Monitors *both, uint32_t verdict) {
    const BenchMonitor *generated = both->generated;
    if (!both->job->by_rule)
        return verdict == crisp_verdict(both->interpreter, 0);
    bool accepted = true;
    for (size_t i = 0; i < both->job->automaton_count; i++) {
        uint32_t expected = crisp_verdict(both->interpreter, i);
        if (generated->rule_verdict(both->monitor, both->job->automata[i].rule) != expected)
            return false;
        accepted &= expected <= LAST_ACCEPTING_VERDICT;
    }
    for (size_t rule = 0; both->parts && rule < generated->rule_count; rule++)
        if (generated->failures(both->monitor, rule) !=
            generated->parts->failures(both->parts, rule))
            return false;
    accepted &= !both->parts || generated->parts->finish(both->parts);
    return accepted == generated->finish(both->monitor);
}

static bool monitors_agree_on(const Monitors *both, size_t start, size_t count) {
    const BenchMonitor *generated = both->generated;
    const char *events = both->events + start * generated->event_bytes;
    interpret(both, start, count);
    if (!agrees_with_interpreter(both, generated->step(both->monitor, events, count)))
        return false;
    interpret(both, start, count);
    return agrees_with_interpreter(both, generated->run(both->monitor, events, count));
}

static bool monitors_agree(const Monitors *both) {
    const Job *job = both->job;
    for (const JobCheck *check = job->checks; check < job->checks + job->check_count; check++) {
        const char *events = both->events + check->start * both->generated->event_bytes;
        both->generated->run(both->monitor, events, check->length);
        if (both->generated->finish(both->monitor) != check->holds ||
            !monitors_agree_on(both, check->start, check->length))
            return false;
    }
    return monitors_agree_on(both, 0, job->event_count);
}

static void lap_run(void *context) {
    const Monitors *both = context;
    both->generated->run(both->monitor, both->events, both->job->event_count);
}

static void lap_step(void *context) {
    const Monitors *both = context;
    both->generated->step(both->monitor, both->events, both->job->event_count);
}

static void lap_crisp(void *context) {
    const Monitors *both = context;
    interpret(both, 0, both->job->event_count);
}

static char *make_events(const Job *job, const BenchMonitor *generated) {
    char *events = allocate(job->event_count, generated->event_bytes);
    uint64_t *signals = allocate(job->signal_count, sizeof *signals);
    for (size_t i = 0; i < job->event_count; i++) {
        memcpy(signals, job->signals + 2 * i * job->signal_count,
               job->signal_count * sizeof *signals);
        generated->fill(events + i * generated->event_bytes, job->events + i * job->variable_count,
                        signals);
    }
    free(signals);
    return events;
}

typedef struct {
    CrispInterpreter *interpreter;
    size_t event_count;
} OneTable;

static void lap_one_table(void *context) {
    const OneTable *table = context;
    crisp_run(table->interpreter, 0, table->event_count);
}

static json_t *race_monitors(Monitors *both) {
    bool agree = monitors_agree(both);
    /* It knows no rule's verdict, but where it exists it is the rival to beat. */
    Job whole = *both->job;
    whole.automata = &whole.product;
    whole.automaton_count = 1;
    OneTable table = {whole.product.state_count ? crisp_create(&whole) : NULL, whole.event_count};
    Runner runners[] = {
        {lap_run, both, 0}, {lap_crisp, both, 0}, {lap_step, both, 0}, {lap_one_table, &table, 0}};
    race(runners, COUNT_OF(runners) - !table.interpreter, RACE_SECONDS);
    double scale = 1e9 / both->job->event_count;
    json_t *one_table = table.interpreter ? json_real(runners[3].seconds * scale) : json_null();
    if (table.interpreter)
        crisp_free(table.interpreter);
    return json_pack("{so sf sf sf sb ss si}", "one_table_ns", one_table, "generated_ns",
                     runners[0].seconds * scale, "interpreted_ns", runners[1].seconds * scale,
                     "step_ns", runners[2].seconds * scale, "agree", agree, "interpreter",
                     both->parts ? "the interpreted plan" : crisp_method(both->interpreter),
                     "state_bytes", (int)both->generated->monitor_bytes);
}

static json_t *bench_monitor(const Job *job, const BenchMonitor *generated, Error *error) {
    Monitors both = {job,
                     generated,
                     job->automaton_count > 0 ? crisp_create(job) : NULL,
                     generated->parts ? generated->parts->create(job->parts, job->event_count)
                                      : NULL,
                     make_events(job, generated),
                     allocate(1, generated->monitor_bytes)};
    lap_run(&both);
    json_t *result = NULL;
    if (generated->overflowed(both.monitor))
        error_set(error, STATUS_LIMIT, "random events overflow a window in time; raise --capacity");
    else
        result = race_monitors(&both);
    if (both.interpreter)
        crisp_free(both.interpreter);
    if (both.parts)
        generated->parts->destroy(both.parts);
    free(both.events);
    free(both.monitor);
    return result;
}

/* What a classifier that is still learning might say of an event. */
static void perceive(const ltlfc_automaton *automaton, const uint32_t *event, Random *random,
                     float *probs) {
    for (uint32_t v = 0; v < automaton->variable_count; v++) {
        ltlfc_variable variable = automaton->variables[v];
        float doubt = (float)(0.01 + 0.2 * random_uniform(random));
        if (variable.boolean)
            probs[variable.column] = event[v] ? 1 - doubt : doubt;
        else
            for (uint32_t value = 0; value < variable.size; value++)
                probs[variable.column + value] =
                    doubt / (float)variable.size + (value == event[v] ? 1 - doubt : 0);
    }
}

typedef struct {
    size_t steps;
    float *probs;
    int32_t lengths[BATCH];
    float grad_log_probs[2 * BATCH];
} Batch;

typedef struct {
    ltlfc_engine engine;
    const Batch *batch;
    void *workspace;
    float *grad_probs;
    float log_probs[2 * BATCH];
} Layer;

static void fill_batch(Batch *batch, size_t steps, const Job *job,
                       const ltlfc_automaton *automaton) {
    Random random = random_seeded(1, 0);
    batch->steps = steps;
    for (size_t i = 0; i < BATCH; i++) {
        batch->lengths[i] = (int32_t)steps;
        batch->grad_log_probs[2 * i + i % 2] = -1;
        for (size_t step = 0; step < steps; step++)
            perceive(automaton, job->events + step * job->variable_count, &random,
                     batch->probs + (i * steps + step) * automaton->width);
    }
}

static void lap_layer(void *context) {
    Layer *layer = context;
    const Batch *batch = layer->batch;
    layer->engine.forward(layer->engine.self, batch->probs, batch->lengths, BATCH, batch->steps,
                          layer->log_probs, layer->workspace);
    layer->engine.backward(layer->engine.self, batch->probs, batch->lengths, BATCH, batch->steps,
                           batch->grad_log_probs, layer->grad_probs, layer->workspace);
}

static bool needs_rescaling(Layer *layer) {
    lap_layer(layer);
    for (size_t i = 0; i < COUNT_OF(layer->log_probs); i++)
        if (layer->log_probs[i] < LEAST_PLAIN_LOG_PROB)
            return true;
    return false;
}

static bool layers_agree(const Layer *a, const Layer *b, size_t gradients) {
    for (size_t i = 0; i < COUNT_OF(a->log_probs); i++)
        if (a->log_probs[i] != b->log_probs[i] &&
            !(fabsf(a->log_probs[i] - b->log_probs[i]) <= TOLERANCE))
            return false;
    float largest = 1e-3f; /* the gradient of a certain outcome is only rounding */
    for (size_t i = 0; i < gradients; i++)
        largest = fmaxf(largest, fabsf(b->grad_probs[i]));
    for (size_t i = 0; i < gradients; i++)
        if (!(fabsf(a->grad_probs[i] - b->grad_probs[i]) <= TOLERANCE * largest))
            return false;
    return true;
}

/* Both engines hand a very unlikely outcome to one slower routine, and timing that would compare
 * nothing. Sequences of another length usually avoid it. */
static json_t *race_layers(Layer layers[2], Batch *batch, const Job *job,
                           const ltlfc_automaton *automaton) {
    static const size_t LENGTHS[] = {50, 25, 12, 6, MOST_STEPS};
    bool rescaled = true;
    for (size_t i = 0; rescaled && i < COUNT_OF(LENGTHS); i++) {
        fill_batch(batch, LENGTHS[i], job, automaton);
        rescaled = needs_rescaling(&layers[0]);
    }
    Runner runners[] = {{lap_layer, &layers[0], 0}, {lap_layer, &layers[1], 0}};
    race(runners, COUNT_OF(runners), RACE_SECONDS);
    double scale = 1e9 / (double)(BATCH * batch->steps);
    bool agree = layers_agree(&layers[0], &layers[1], BATCH * batch->steps * automaton->width);
    return json_pack("{sf sf sb si si sb}", "generated_ns", runners[0].seconds * scale,
                     "interpreted_ns", runners[1].seconds * scale, "agree", agree, "batch", BATCH,
                     "steps", (int)batch->steps, "rescaled", rescaled);
}

static json_t *bench_layer(const Job *job, const ltlfc_automaton *automaton,
                           const ltlfc_engine *generated, Error *error) {
    size_t count = (size_t)BATCH * MOST_STEPS * automaton->width;
    Batch batch = {.probs = allocate(count, sizeof(float))};
    Layer layers[] = {{.engine = *generated}, {.engine = soft_interpreter(automaton)}};
    bool ok = true;
    for (Layer *layer = layers; layer < layers + COUNT_OF(layers); layer++) {
        size_t bytes = layer->engine.workspace_bytes(layer->engine.self, BATCH, MOST_STEPS);
        layer->batch = &batch;
        layer->grad_probs = allocate(count, sizeof(float));
        layer->workspace = allocate_large(bytes + 1, 1, "the layer's workspace", error);
        ok &= layer->workspace != NULL;
    }
    json_t *result = ok ? race_layers(layers, &batch, job, automaton) : NULL;
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        free(layers[i].grad_probs);
        free(layers[i].workspace);
    }
    free(batch.probs);
    return result;
}

int bench_main(const BenchMonitor *monitor, const ltlfc_automaton *automaton,
               const ltlfc_engine *layer, int argc, char **argv) {
    Error error = {0};
    Job job;
    bool ok = job_read(argc > 1 ? argv[1] : "-", &job, &error);
    json_t *soft = ok && layer ? bench_layer(&job, automaton, layer, &error) : json_null();
    json_t *crisp = ok && soft ? bench_monitor(&job, monitor, &error) : NULL;
    if (crisp)
        json_print(json_pack("{so sO}", "monitor", crisp, "layer", soft));
    json_decref(soft);
    job_free(&job);
    return error_finish("ltlfc bench", crisp ? STATUS_OK : error.status, &error);
}
