#include "cli/bench_parts.h"

#include "base/random.h"
#include "base/tuples.h"
#include "emit/monitor/monitor.h"
#include "emit/template.h"
#include "logic/derive.h"
#include "logic/evaluate.h"

enum { EVENTS_PER_WINDOW = 8 };
static const uint64_t LONGEST_GAP = 1ull << 40; /* so that the clock never wraps */

bool bench_interprets_parts(const MonitorPlan *plan) {
    for (size_t i = 0; i < plan->parts.count; i++)
        if (plan->parts.items[i].judges)
            return true;
    return false;
}

void bench_print_interpreter(Text *out) {
    Text helpers = {0}, tape = {0}, loading = {0};
    monitor_print_helpers(&helpers, "plain");
    template_fill(&tape, "bench/parts_tape.c", NULL);
    template_fill(&loading, "bench/parts_loading.c", NULL);
    template_fill(out, "bench/parts.c",
                  (Hole[]){{"helpers", text_string(&helpers)},
                           {"tape", text_string(&tape)},
                           {"loading", text_string(&loading)},
                           {0}});
    text_free(&helpers);
    text_free(&tape);
    text_free(&loading);
}

static double usual_gap(const FormulaPool *formulas) {
    uint64_t longest = 0;
    for (Formula formula = 0; formula < formulas->nodes.count; formula++) {
        FormulaNode node = formula_node(formulas, formula);
        uint64_t reach = node.to == UNBOUNDED ? node.from : node.to;
        longest = node.timed && reach > longest ? reach : longest;
    }
    return (double)(longest < LONGEST_GAP ? longest : LONGEST_GAP) / EVENTS_PER_WINDOW;
}

static Number draw_signal(const Signal *signal, const double *constants, size_t count,
                          Random *random) {
    double value = constants[random_below(random, (uint32_t)count)] + random_below(random, 3) - 1;
    if (signal->kind == SIGNAL_INT)
        return (Number){.integer = fabs(value) < INT32_MAX ? (int64_t)value : 0};
    return (Number){.real = signal->kind == SIGNAL_FLOAT ? (float)value : value};
}

void bench_draw_signals(const Spec *spec, Trace *events) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    size_t width = vocabulary->signals.count;
    if (width == 0)
        return;
    VEC(double) constants = {0};
    VEC_PUSH(constants, 0);
    for (Expr expr = 0; expr < vocabulary->exprs.nodes.count; expr++) {
        ExprNode node = expr_node(&vocabulary->exprs, expr);
        if (node.op == EXPR_CONSTANT)
            VEC_PUSH(constants,
                     node.type == TYPE_REAL ? node.constant.real : (double)node.constant.integer);
    }
    Random random = random_seeded(1, 1);
    double gap = usual_gap(&spec->formulas);
    int64_t now = 0;
    events->signals = allocate(events->length * width, sizeof *events->signals);
    for (size_t i = 0; i < events->length * width; i++) {
        const Signal *signal = &vocabulary->signals.items[i % width];
        if (signal->kind == SIGNAL_TIME)
            events->signals[i].integer = now +=
                1 + (int64_t)(gap * (0.5 + random_uniform(&random)));
        else
            events->signals[i] = draw_signal(signal, constants.items, constants.count, &random);
    }
    free(constants.items);
    trace_derive(vocabulary, events);
}

void job_add_words(Text *job, const void *words, size_t count) {
    if (count > 0)
        text_add_bytes(job, words, count * sizeof(uint32_t));
}

void job_add_word(Text *job, size_t word) {
    job_add_words(job, &(uint32_t){(uint32_t)word}, 1);
}

static void add_reader(Text *job, const Reader *reader) {
    const uint32_t head[] = {reader->input_count, reader->late_inputs, reader->state_count,
                             reader->start,       reader->open_count,  reader->next != NULL};
    size_t cells = (size_t)reader->state_count << (reader->next ? reader->input_count : 0);
    job_add_words(job, head, COUNT_OF(head));
    job_add_words(job, reader->inputs, reader->input_count);
    job_add_words(job, reader->verdicts, reader->state_count);
    job_add_word(job, cells);
    job_add_words(job, reader->next ? reader->next : reader->roots, cells);
    job_add_word(job, reader->node_words);
    job_add_words(job, reader->nodes, reader->node_words);
}

static void add_gate(Text *job, const LogicGate *gate, Tuples *facts) {
    bool is_read = gate->kind == GATE_FACT && gate->uses;
    const uint32_t head[] = {gate->kind,
                             gate->memory,
                             gate->uses,
                             gate->late,
                             gate->timed,
                             gate->left,
                             gate->right,
                             gate->row,
                             gate->size,
                             gate->guess,
                             is_read ? tuples_intern(facts, &gate->source) : 0};
    job_add_words(job, head, COUNT_OF(head));
    job_add_words(job, (uint64_t[]){gate->from, gate->to}, 4);
}

static void add_part(Text *job, const Part *part, Tuples *facts) {
    const Network *network = &part->network;
    const uint32_t head[] = {part->rule,
                             part->is_told,
                             part->judges,
                             part->counting,
                             part->holds,
                             part->deadline.window,
                             part->deadline.asked,
                             part->deadline.size,
                             part_may_rest(part) && network->guess_count == 0,
                             network->row_count,
                             network->guess_count,
                             network->tape_length,
                             network->lone_window,
                             (uint32_t)network->gates.count};
    job_add_words(job, head, COUNT_OF(head));
    for (size_t i = 0; i < network->gates.count; i++)
        add_gate(job, &network->gates.items[i], facts);
    add_reader(job, &part->judge);
    add_reader(job, &part->counter);
}

void bench_add_parts(Text *job, const MonitorPlan *plan, const Trace *events) {
    const Vocabulary *vocabulary = &plan->spec->vocabulary;
    Tuples facts = {.width = 1};
    Text parts = {0};
    for (size_t i = 0; i < plan->parts.count; i++)
        add_part(&parts, &plan->parts.items[i], &facts);
    job_add_word(job, plan->parts.count);
    job_add_word(job, facts.count);
    job_add_words(job, parts.bytes, parts.length / sizeof(uint32_t));
    for (size_t step = 0; step < events->length; step++)
        job_add_words(
            job, &(int64_t){vocabulary->has_clock ? trace_time(vocabulary, events, step) : 0}, 2);
    bool *holds = allocate(events->length, sizeof *holds);
    for (uint32_t fact = 0; fact < facts.count; fact++) {
        formula_holds_at_steps(plan->spec, facts.items[fact], events, holds);
        for (size_t step = 0; step < events->length; step++)
            job_add_word(job, holds[step]);
    }
    free(holds);
    text_free(&parts);
    tuples_free(&facts);
}
