/* ltlfc explain: what a spec says, for its author. */
#include "cli/explain.h"

#include "analysis/witness.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "logic/print.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_EFFORT = 10000, LEAST_PRINTED_BYTES = 400 };

/* A Declare model is trained without the "other" activity, so it is grounded without it too. */
typedef struct {
    Spec spec;
    Dfa dfa;
} ClosedModel;

const char *gap_reason(const Findings *findings, const char *key) {
    for (size_t i = 0; i < findings->gaps.count; i++)
        if (strcmp(findings->gaps.items[i].key, key) == 0)
            return findings->gaps.items[i].reason;
    return NULL;
}

static void add_gap(Findings *findings, const char *key, const char *reason) {
    VEC_PUSH(findings->gaps,
             (Gap){key, arena_copy(&findings->arena, reason, strcspn(reason, "\n"))});
}

/* Nested templates can be far longer than their source, so the rules share an allowance. */
static void print_rules(Findings *findings) {
    const Spec *spec = findings->spec;
    size_t allowance = MAX_PRINTED_BYTES + 4 * strlen(spec->text);
    findings->formulas = arena_allocate(&findings->arena, spec->rules.count, sizeof(char *));
    Text text = {0};
    for (size_t i = 0; i < spec->rules.count; i++) {
        text_clear(&text);
        print_formula_within(&text, spec, spec->rules.items[i].formula,
                             LEAST_PRINTED_BYTES + allowance);
        allowance -= text.length < allowance ? text.length : allowance;
        findings->formulas[i] = arena_copy(&findings->arena, text.bytes, text.length);
    }
    text_free(&text);
}

/* Translation's message is right about what to raise only if the user's own limits stopped it. */
static const char *why_no_product(Findings *findings, Limits asked, const Error *failure) {
    Limits used = findings->explanation.limits;
    if (used.max_states == asked.max_states || used.max_memory_mb == asked.max_memory_mb)
        return failure->message;
    return arena_format(&findings->arena,
                        "the rules' product passes %" PRIu64 " states or %" PRIu64
                        " MB; raise --effort",
                        used.max_states, used.max_memory_mb);
}

static void note_gaps(Findings *findings, Limits limits) {
    static const char TOO_LONG[] = "the search ran out of steps; raise --effort";
    const Explanation *explanation = &findings->explanation;
    if (explanation->satisfiable == ANSWER_UNKNOWN)
        add_gap(findings, "satisfiable", TOO_LONG);
    if (explanation->accepted_may_be_long)
        add_gap(findings, "shortest_accepted",
                "a shorter trace may be accepted too; raise --effort");
    if (!explanation->has_product)
        add_gap(findings, "states", why_no_product(findings, limits, &explanation->no_product));
    if (!explanation->has_product && explanation->satisfiable != ANSWER_NO)
        add_gap(findings, "irrelevant", "symbols that single rules use need the product");
    if (explanation->satisfiable == ANSWER_NO && !explanation->conflict_is_minimal)
        add_gap(findings, "conflict", "some of these rules may not be needed; raise --effort");
    if (explanation->undecided_symbols)
        add_gap(findings, "dead",
                arena_format(&findings->arena, "for %zu symbol%s %s",
                             explanation->undecided_symbols, plural(explanation->undecided_symbols),
                             TOO_LONG));
    if (explanation->undecided_rules)
        add_gap(findings, "implied",
                arena_format(&findings->arena, "for %zu rule%s %s", explanation->undecided_rules,
                             plural(explanation->undecided_rules), TOO_LONG));
}

/* Gives an example its signals. If there are none to be found it proves nothing, and is dropped. */
static bool give_values(Findings *findings, Trace *trace, bool accepted, const char *key) {
    const Spec *spec = findings->spec;
    Claim claim = {spec->rules.items, spec->rules.count, accepted};
    if (trace->length == 0 || find_signal_values(spec, &claim, 1, trace))
        return true;
    Trace other;
    if (findings->explanation.has_product &&
        explore_with_signals(&findings->explanation.product, accepted, &other)) {
        if (other.length > trace->length)
            add_gap(findings, accepted ? "shortest_accepted" : "shortest_rejected",
                    "the free comparisons may allow a shorter trace");
        trace_free(trace);
        *trace = other;
        return true;
    }
    Text reason = {0};
    text_format(&reason, "it %s '", accepted ? "accepts" : "rejects");
    print_trace(&reason, &spec->vocabulary, trace);
    text_add(&reason, "' if comparisons are free, but no values were found that make such a trace");
    add_gap(findings, key, reason.bytes);
    text_free(&reason);
    trace_free(trace);
    return false;
}

/* What holds with free comparisons holds of signals too, but not the other way round. */
static void allow_for_signals(Findings *findings) {
    static const char HIDDEN[] = "the free comparisons may hide some";
    Explanation *explanation = &findings->explanation;
    findings->valid = explanation->rejected.length ? ANSWER_NO : ANSWER_YES;
    if (!give_values(findings, &explanation->accepted, true, "satisfiable"))
        explanation->satisfiable = ANSWER_UNKNOWN;
    if (!give_values(findings, &explanation->rejected, false, "valid"))
        findings->valid = ANSWER_UNKNOWN;
    findings->free_comparisons =
        list_free_comparisons(&findings->arena, &findings->spec->vocabulary);
    if (!*findings->free_comparisons)
        return;
    bool several = findings->spec->rules.count > 1,
         conflicts = explanation->satisfiable == ANSWER_NO;
    if (conflicts && explanation->conflict.count > 1 && !gap_reason(findings, "conflict"))
        add_gap(findings, "conflict", "the free comparisons may hide a smaller one");
    if (!conflicts && !gap_reason(findings, "dead"))
        add_gap(findings, "dead", HIDDEN);
    if (!conflicts && several && !gap_reason(findings, "implied"))
        add_gap(findings, "implied", HIDDEN);
}

/* NULL, with the reason noted, if there is no automaton to ground. */
static const Dfa *trained_automaton(Findings *findings, const Input *input, ClosedModel *closed) {
    if (!findings->explanation.has_product) {
        add_gap(findings, "groundable", "it needs the rules' product");
        return NULL;
    }
    if (input->language != LANGUAGE_DECL)
        return &findings->explanation.product;
    Source quiet = input->source;
    quiet.warnings = NULL;
    Error error;
    if (parse_decl(&quiet, WORLD_CLOSED, &closed->spec, &error) &&
        translate_spec(&closed->spec, input->limits, &closed->dfa, &error))
        return &closed->dfa;
    add_gap(findings, "groundable", error.message);
    return NULL;
}

static void ground(Findings *findings, const Input *input, uint64_t effort, ClosedModel *closed) {
    const Dfa *dfa = trained_automaton(findings, input, closed);
    findings->grounding.answer = GROUNDABLE_UNKNOWN;
    if (!dfa)
        return;
    find_grounding(dfa, GROUNDING_BUDGET * effort, &findings->grounding);
    if (!findings->grounding.complete)
        add_gap(findings, findings->grounding.answer == GROUNDABLE_UNKNOWN ? "groundable" : "maps",
                "the search for maps ran out of steps; raise --effort");
    if (findings->grounding.answer == GROUNDABLE_YES && findings->grounding.symbol_count > 0 &&
        *findings->free_comparisons) {
        findings->grounding.answer = GROUNDABLE_UNKNOWN;
        add_gap(findings, "groundable", "it is if the free comparisons can vary freely");
    }
}

static bool explain(Input *input, uint64_t effort, bool json, Error *error) {
    Findings findings = {.spec = &input->spec};
    ClosedModel closed = {0};
    bool ok =
        explain_spec(&input->spec, input->limits, (uint32_t)effort, &findings.explanation, error);
    bool is_undecided = findings.explanation.satisfiable == ANSWER_UNKNOWN;
    if (ok) {
        print_rules(&findings);
        note_gaps(&findings, input->limits);
        allow_for_signals(&findings);
        ground(&findings, input, effort, &closed);
        (json ? print_findings_as_json : print_findings)(&findings);
    }
    if (ok && is_undecided)
        ok = fail(error, STATUS_LIMIT, "cannot tell whether the spec is satisfiable: %s",
                  gap_reason(&findings, "states"));
    grounding_free(&findings.grounding);
    explanation_free(&findings.explanation);
    free(findings.gaps.items);
    arena_free(&findings.arena);
    dfa_free(&closed.dfa);
    spec_free(&closed.spec);
    return ok;
}

Status run_explain(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    bool json = false;
    uint64_t effort = 1;
    const Option options[] = {
        {"effort", "N", "work N times as long before answering 'unknown' (default: 1)",
         .count = &effort, .least = 1, .most = MAX_EFFORT},
        {"json", NULL, "print one JSON object", .flag = &json},
        {0},
    };
    Input input;
    input_init(&input);
    input.range = SIGNALS_ARE_NUMBERS;
    CommandLine line = {
        .usage = "ltlfc explain SPEC [options]",
        .summary =
            "Prints the spec as it was understood, whether it is satisfiable or valid, shortest\n"
            "accepted and rejected traces, symbols that do not matter or can never occur, rules\n"
            "that conflict or follow from others, and whether labels can ground its symbols.",
        .examples = "ltlfc explain -f 'G(request -> F grant)'\n"
                    "ltlfc explain -f 'Not Co-Existence[a, b]' --exclusive\n"
                    "ltlfc explain model.decl --json\n",
        .tables = {options, input.options},
        .max_operands = 1,
    };
    bool ok = input_load(&input, &line, argc, argv, error) && explain(&input, effort, json, error);
    input_free(&input);
    return ok ? STATUS_OK : error->status;
}
