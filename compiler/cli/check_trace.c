/* ltlfc check --trace: the verdict of each rule's automaton, and of their product. */
#include "base/compare.h"
#include "base/file.h"
#include "base/json.h"
#include "check/outcome.h"
#include "check/signals/rules.h"
#include "cli/check.h"
#include "translate/growth.h"

#include <string.h>

/* The product only sharpens "so far" to "for good", which is not worth a long wait. */
enum { MAX_PRODUCT_STATES = 10000, MAX_PRODUCT_MB = 32 };

typedef struct {
    const Spec *spec;
    size_t steps;
    Outcome *rules, whole;
    bool from_product; /* so that a conflict between rules shows at its earliest step */
} TraceResult;

static bool run_automaton(const Spec *spec, const Rule *rules, size_t count, Limits limits,
                          const Trace *trace, Outcome *outcome, Error *error) {
    Dfa dfa = {0};
    bool ok = translate_rules(spec, rules, count, limits, &dfa, error);
    *outcome = (Outcome){0};
    for (uint32_t step = 0, state = 0; ok && step < trace->length && !outcome->lost_at; step++) {
        state = dfa_step(&dfa, state, &trace->values[step * spec->vocabulary.variables.count]);
        outcome->verdict = dfa_verdict(&dfa, state);
        outcome->lost_at = outcome->verdict == VERDICT_VIOLATED ? step + 1 : 0;
    }
    dfa_free(&dfa);
    return ok;
}

static bool has_window(const Spec *spec, const Rule *rule) {
    WindowUses windows = list_windows((Job){.spec = spec, .rules = rule, .count = 1});
    free(windows.items);
    return windows.count > 0;
}

static RecordedRun run_of_trace(const Spec *spec, const Trace *trace) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    size_t signals = vocabulary->signals.count, variables = vocabulary->variables.count;
    RecordedRun run = run_new(spec);
    Row row = row_new(vocabulary);
    for (size_t step = 0; step < trace->length; step++) {
        if (signals > 0)
            memcpy(row.signals, &trace->signals[step * signals], signals * sizeof(Number));
        memcpy(row.letter, &trace->values[step * variables], variables * sizeof(uint32_t));
        run_add_step(&run, &row);
    }
    row_free(&row);
    return run;
}

/* For a rule whose windows leave it no automaton. It may be late to say "for good". */
static Outcome judge_directly(const Spec *spec, size_t rule, const Trace *trace) {
    RecordedRun run = run_of_trace(spec, trace);
    RunRules rules = run_rules_new(spec, true);
    Outcome outcome = {.verdict = run_rule_verdict(&rules, rule, &run),
                       .lost_at = (uint32_t)run_rule_lost_at(&rules, rule, &run)};
    run_rules_free(&rules);
    run_free(&run);
    return outcome;
}

static bool judge_rule(const Input *input, const Rule *rule, const Trace *trace, Outcome *outcome,
                       bool *by_automaton, Error *error) {
    if (run_automaton(&input->spec, rule, 1, input->limits, trace, outcome, error))
        return true;
    *by_automaton = false;
    if (!has_window(&input->spec, rule))
        return false;
    *outcome = judge_directly(&input->spec, (size_t)(rule - input->spec.rules.items), trace);
    return true;
}

static bool judge(const Input *input, const Trace *trace, TraceResult *result, Error *error) {
    const Spec *spec = &input->spec;
    Outcome *whole = &result->whole;
    bool by_automata = true;
    for (size_t i = 0; i < spec->rules.count; i++) {
        Outcome *rule = &result->rules[i];
        if (!judge_rule(input, &spec->rules.items[i], trace, rule, &by_automata, error))
            return false;
        if (rule->verdict > whole->verdict || (rule->lost_at && rule->lost_at < whole->lost_at))
            *whole = *rule;
    }
    Limits limits = {smaller(input->limits.max_states, MAX_PRODUCT_STATES),
                     smaller(input->limits.max_memory_mb, MAX_PRODUCT_MB)};
    Outcome sharper = *whole;
    Error too_large;
    result->from_product = by_automata && (spec->rules.count < 2 ||
                                           run_automaton(spec, spec->rules.items, spec->rules.count,
                                                         limits, trace, &sharper, &too_large));
    if (result->from_product)
        *whole = sharper;
    return true;
}

static bool is_accepted(Outcome outcome) {
    return outcome.verdict <= VERDICT_SATISFIED_SO_FAR;
}

static json_t *add_outcome(json_t *object, Outcome outcome) {
    json_object_set_new(object, "accepted", json_boolean(is_accepted(outcome)));
    json_object_set_new(object, "verdict", json_string(verdict_name(outcome.verdict)));
    json_object_set_new(object, "lost_at",
                        outcome.lost_at ? json_integer(outcome.lost_at) : json_null());
    return object;
}

static void print_json(const TraceResult *result) {
    json_t *rules = json_array(), *whole = add_outcome(json_object(), result->whole);
    for (size_t i = 0; i < result->spec->rules.count; i++)
        json_array_append_new(
            rules, add_outcome(json_pack("{ss}", "name", result->spec->rules.items[i].name),
                               result->rules[i]));
    json_object_set_new(whole, "steps", json_integer((json_int_t)result->steps));
    json_object_set_new(whole, "product", json_boolean(result->from_product));
    json_object_set_new(whole, "rules", rules);
    json_print(whole);
}

static const char *describe(Text *text, Outcome outcome) {
    text_clear(text);
    text_add(text, verdict_name(outcome.verdict));
    if (outcome.lost_at)
        text_format(text, " at step %u", outcome.lost_at);
    return text->bytes;
}

static void print_text(const TraceResult *result) {
    Text text = {0};
    printf("%s: %s\n", is_accepted(result->whole) ? "accepted" : "rejected",
           describe(&text, result->whole));
    uint32_t first_loss = UINT32_MAX;
    for (size_t i = 0; result->spec->rules.count > 1 && i < result->spec->rules.count; i++) {
        Outcome rule = result->rules[i];
        printf("  %-20s  %s\n", describe(&text, rule), result->spec->rules.items[i].name);
        first_loss = rule.lost_at && rule.lost_at < first_loss ? rule.lost_at : first_loss;
    }
    if (result->spec->rules.count > 1 && result->whole.lost_at &&
        result->whole.lost_at < first_loss)
        printf("After step %u the rules conflict: no continuation satisfies them all.\n",
               result->whole.lost_at);
    text_free(&text);
}

bool check_trace(Input *input, const CheckOptions *options, bool *violated, Error *error) {
    Source source = {.path = "<trace>",
                     .text = options->trace,
                     .length = strlen(options->trace),
                     .warnings = stderr};
    if (utf8_prefix(source.text, source.length) < source.length)
        return fail(error, STATUS_INPUT, "the trace is not UTF-8 text");
    Trace trace = {0};
    if (!input_parse(input, WORLD_OPEN, error) ||
        !parse_trace(&source, &input->spec.vocabulary, &trace, error))
        return false;
    TraceResult result = {.spec = &input->spec,
                          .steps = trace.length,
                          .rules = allocate(input->spec.rules.count, sizeof(Outcome))};
    bool ok = judge(input, &trace, &result, error);
    if (ok)
        (options->json ? print_json : print_text)(&result);
    *violated = options->open ? result.whole.lost_at > 0 : !is_accepted(result.whole);
    free(result.rules);
    trace_free(&trace);
    return ok;
}
