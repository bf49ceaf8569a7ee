#include "cli/bench_job.h"

#include "automata/reach.h"
#include "base/output.h"
#include "base/random.h"
#include "cli/bench_parts.h"
#include "logic/evaluate.h"

enum {
    MOST_EVENTS = 1 << 16, /* far more than a branch predictor can learn */
    LEAST_EVENTS = 1 << 10,
    MOST_VALUES = 1 << 22,
    FORESIGHT = 64, /* steps; a state that must settle later than this passes for lively */
    CHECKS = 64,
    LONGEST_CHECK = 32,
};

/* Indexed by Diagram: whether it leads to a state from which the verdict can stay open. */
static bool *find_lively(const Dfa *dfa) {
    size_t most = dfa->state_count > dfa->word_count ? dfa->state_count : dfa->word_count;
    bool *lively = allocate(2 * most, sizeof *lively), changed = true;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        Verdict verdict = dfa_verdict(dfa, state);
        lively[2 * state + 1] = verdict != VERDICT_SATISFIED && verdict != VERDICT_VIOLATED;
    }
    for (int round = 0; changed && round < FORESIGHT; round++) {
        for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
            lively[node] = false;
            for (uint32_t value = 0; value < diagram_arity(dfa, node); value++)
                lively[node] |= lively[diagram_child(dfa, node, value)];
        }
        changed = false;
        for (uint32_t state = 0; state < dfa->state_count; state++) {
            changed |= lively[2 * state + 1] && !lively[dfa->transitions[state]];
            lively[2 * state + 1] &= lively[dfa->transitions[state]];
        }
    }
    return lively;
}

/* Draws again the values that would lead away from the lively states. Gives the next state. */
static uint32_t steer(const Dfa *dfa, const bool *lively, uint32_t state, Random *random,
                      uint32_t *event) {
    Diagram at = dfa->transitions[state];
    while (!diagram_is_leaf(at)) {
        uint32_t *value = &event[diagram_variable(dfa, at)], choices = 0;
        for (uint32_t other = 0; other < diagram_arity(dfa, at); other++)
            if (lively[diagram_child(dfa, at, other)] && random_below(random, ++choices) == 0)
                *value = other;
        at = diagram_child(dfa, at, *value);
    }
    return diagram_state(at);
}

Trace bench_events(const Vocabulary *vocabulary, const Dfa *whole) {
    size_t width = vocabulary->variables.count, length = MOST_EVENTS;
    while (length > LEAST_EVENTS && length * (width + vocabulary->exprs.nodes.count) > MOST_VALUES)
        length /= 2;
    Trace trace = {.length = length, .values = allocate(length * width, sizeof *trace.values)};
    Random random = random_seeded(1, 0);
    bool *lively = whole ? find_lively(whole) : NULL;
    for (uint32_t step = 0, state = 0; step < length; step++) {
        uint32_t *event = trace.values + step * width;
        for (size_t v = 0; v < width; v++)
            event[v] = random_below(&random, vocabulary->variables.items[v].size);
        if (whole)
            state = steer(whole, lively, state, &random, event);
    }
    free(lively);
    return trace;
}

static void add_automaton(Text *job, const Dfa *dfa, size_t rule) {
    job_add_word(job, rule);
    job_add_word(job, dfa->state_count);
    job_add_word(job, dfa->word_count);
    for (uint32_t state = 0; state < dfa->state_count; state++)
        job_add_word(job, dfa_verdict(dfa, state));
    job_add_words(job, dfa->transitions, dfa->state_count);
    job_add_words(job, dfa->words, dfa->word_count);
}

/* Prefixes, which keep the automaton alive, and then stretches from anywhere. */
static void add_checks(Text *job, const Spec *spec, const Trace *events) {
    bool reads_earlier = spec->vocabulary.signals.count > 0; /* a comparison may, through prev */
    job_add_word(job, CHECKS);
    for (size_t i = 0; i < CHECKS; i++) {
        size_t start = i < LONGEST_CHECK || reads_earlier ? 0 : 7 * i;
        Trace trace = {1 + (reads_earlier ? i : i % LONGEST_CHECK),
                       events->values + start * spec->vocabulary.variables.count, events->signals};
        job_add_word(job, start);
        job_add_word(job, trace.length);
        job_add_word(job, spec_holds(spec, &trace));
    }
}

/* Where NAME_run has one automaton for everything, the interpreter has the minimal one and is
 * excused from the rules' verdicts. Otherwise it too runs the rules side by side. */
static bool runs_one_automaton(const MonitorPlan *plan) {
    return plan->whole && !bench_interprets_parts(plan) && plan->slices.bank_count == 0 &&
           plan->borrowed.bank_count == 0 && plan->passes.count == 1 &&
           (plan->machine_count == 1 || plan->passes.items[0].tuples);
}

bool bench_job_write(const char *path, const MonitorPlan *plan, const Trace *events, Error *error) {
    const Spec *spec = plan->spec;
    size_t variables = spec->vocabulary.variables.count;
    bool by_rule = !runs_one_automaton(plan);
    size_t automata = !by_rule;
    for (size_t rule = 0; by_rule && rule < spec->rules.count; rule++)
        automata += plan->rules[rule].state_count > 0;
    Text job = {0};
    job_add_word(&job, variables);
    for (size_t v = 0; v < variables; v++)
        job_add_word(&job, spec->vocabulary.variables.items[v].size);
    job_add_word(&job, by_rule);
    job_add_word(&job, automata);
    if (!by_rule)
        add_automaton(&job, plan->whole, 0);
    for (size_t rule = 0; by_rule && rule < spec->rules.count; rule++)
        if (plan->rules[rule].state_count > 0)
            add_automaton(&job, &plan->rules[rule], rule);
    job_add_word(&job, by_rule && plan->whole);
    if (by_rule && plan->whole)
        add_automaton(&job, plan->whole, 0);
    job_add_word(&job, events->length);
    job_add_words(&job, events->values, events->length * variables);
    job_add_word(&job, spec->vocabulary.signals.count);
    job_add_words(&job, events->signals, 2 * events->length * spec->vocabulary.signals.count);
    add_checks(&job, spec, events);
    if (bench_interprets_parts(plan))
        bench_add_parts(&job, plan, events);
    bool ok = output_write((Destination){.path = path, .kind = FILE_RESULT}, &job, error);
    text_free(&job);
    return ok;
}
