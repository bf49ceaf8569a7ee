/* Monitors with windows, signals and failures to count, compiled and compared with the evaluator on
 * every prefix. SEED in the environment draws other specs. */
#include "compiled_monitors.h"
#include "logic/evaluate.h"
#include "parsing.h"
#include "random_timed.h"
#include "testing.h"

#include <string.h>

enum { TIMED_SPECS = 70, WINDOW_SPECS = 30, TRACES = 6, TRACE_LENGTH = 70, LONG_RUN = 3000 };

static const char *const CHOSEN_SPECS[] = {
    "G(a -> F[0..20] b)",
    "G(a -> F[3..10] b)",
    "G(a -> G[2..20] !b)",
    "G(F[0..20] r -> !p U r)",
    "G(q & !r & F r -> !p U[3..20] r)",
    "G(q & !r & F r -> F[0..20](p | r) U r)",
    "G(q & !r & F r -> (p -> F[3..10] s) U r)",
    "G(q & !r & F r -> (p -> F[3..200] s) U[0..] r)",
    "G(a -> F[0..30] G[0..4] b)",
    "G(a -> F[1..20] a)",
    "rule G(a -> F[0..20] b) rule G(c -> G[0..30] !b)",
    "G(a -> F[0..20] b) & G(b -> c S[2..20] a) & F[3..30] c",
    "rule G(a -> X(!a U b)) rule G(a -> G !c) rule G(b -> O a) rule G !(a & b & c) rule G(c -> X b)",
    "G(O[1500..4000] a | b)",
    "G(O[20..] a -> b)",
    "rule G(a -> WX[9] b) rule WX[20] a rule a -> X[20] b",
    ("rule G(a -> X[48] b) rule G(a -> F[47..49] b) rule G(a -> G[45..48] b) rule G(Y[48] a -> b)\n"
     "rule G(a -> F[1..40] (b & c & !a)) rule G(a -> (b | c) U[31..32] b)"),
    "rule F G[0..20] a rule G(F[0..20] a -> F[0..24] b) rule G F(a & X[20] b)",
    "G(a -> F[0..20] G b)",
    "G(O[30..60] a -> (X b) S[20..] c)",
    "G(O[3..20] (a U b) -> F[18..] c)",
    ("time t in ms bool a, b, c\nrule G(a -> F[0..9ms] b) rule G(a -> c U[2..9ms] b)\n"
     "rule G(a -> G[0..9ms] !b) rule G(O[20..20ms] a -> c) rule F[5..30ms] (a & b & c)\n"
     "rule G(a -> F[0..5ms] G[0..3ms] b) rule G(a -> F[4ms..] b) rule G(a -> F[2..20] b)"),
    ("double x, y int n oneof k { 1, 5, 6 } oneof j { 2..4 } bool a\n"
     "let gap = x - prev(y, 0) let far = abs(gap) > 1 let calm = !far & !(k + j > 7)\n"
     "let seen = !O(far & a)\n"
     "rule G(far -> F[0..3] calm) rule G(seen | gap < prev(prev(n, 1), 2)) rule G !(calm & a)"),
    "double x rule G(x > 1 -> F x < 0) rule G x >= 0",
};

static void add_condition(Random *random, Text *text) {
    static const char *const CONDITIONS[] = {"a",       "b",        "c",       "!a",      "!b",
                                             "(a & b)", "(b | !c)", "(a | c)", "(a & !a)"};
    text_add(text, CONDITIONS[random_below(random, COUNT_OF(CONDITIONS))]);
}

/* With one window, at the leaf that `window` is true for. */
static void add_formula(Random *random, Text *text, uint32_t size, bool window) {
    static const char *const JOINTS[] = {" -> ", " -> ", " & ", " | ", " U ", " W ", " <-> "};
    static const char *const BOUNDS[] = {"[0..18] ", "[2..6] ", "[1..17] ", "[4..4] "};
    static const char *const PREFIXES[] = {"F ", "G ", "X ", "WX ", "!"};
    bool on_left = random_below(random, 3) == 0;
    text_add(text, "(");
    if (size == 0) {
        if (window)
            text_format(text, "%s%s", random_below(random, 3) ? "F" : "G",
                        BOUNDS[random_below(random, COUNT_OF(BOUNDS))]);
        add_condition(random, text);
    } else if (random_below(random, 4) == 0) {
        text_add(text, PREFIXES[random_below(random, COUNT_OF(PREFIXES))]);
        add_formula(random, text, size - 1, window);
    } else {
        uint32_t left = random_below(random, size);
        add_formula(random, text, left, window && on_left);
        text_add(text, JOINTS[random_below(random, COUNT_OF(JOINTS))]);
        add_formula(random, text, size - 1 - left, window && !on_left);
    }
    text_add(text, ")");
}

/* Where the proof is tried that parts give the automaton's verdicts. */
static Spec random_window_spec(Random *random) {
    Text text = {0};
    text_add(&text, random_below(random, 4) ? "bool a, b, c\nG " : "bool a, b, c\n");
    add_formula(random, &text, 1 + random_below(random, 3), true);
    Spec spec = spec_from(text_string(&text));
    text_free(&text);
    return spec;
}

static uint64_t seed(void) {
    const char *given = getenv("SEED");
    return given ? strtoull(given, NULL, 10) : 14;
}

static int build_suite(void **state) {
    MonitorSuite *suite = *state = allocate(1, sizeof *suite);
    Random random = random_seeded(seed(), 0);
    Error error;
    for (size_t i = 0; i < COUNT_OF(CHOSEN_SPECS) + TIMED_SPECS + WINDOW_SPECS; i++) {
        bool chosen = i < COUNT_OF(CHOSEN_SPECS);
        TimedShape shape = random_timed_shape(&random);
        shape.bound *= i % 3 == 0 ? 4 : 1;
        Spec spec = chosen                                     ? spec_from(CHOSEN_SPECS[i])
                    : i < COUNT_OF(CHOSEN_SPECS) + TIMED_SPECS ? random_timed_spec(&random, shape)
                                                               : random_window_spec(&random);
        MonitorOptions options = {.failures = chosen || i % 4 ? FAILURES_ALL : FAILURES_KNOWN,
                                  .capacity = !chosen && i % 5 == 0 ? 2 : 0};
        assert_ok(suite_add(suite, spec, STYLE_DEFAULT, options, &error), error);
    }
    Spec cramped = spec_from(CHOSEN_SPECS[COUNT_OF(CHOSEN_SPECS) - 3]);
    assert_ok(suite_add(suite, cramped, STYLE_DEFAULT, (MonitorOptions){.capacity = 2}, &error),
              error);
    suite_compile(suite);
    return 0;
}

#define check(tested, condition)                                      \
    do {                                                              \
        if (!(condition))                                             \
            fail_msg("%s, for\n%s", #condition, (tested)->spec.text); \
    } while (0)

typedef struct {
    uint64_t count, step;
    int64_t time;
} Failing;

static Failing failing_of(const MonitorCase *tested, const void *monitor, size_t rule) {
    Failing failing;
    failing.count = tested->code->failures(monitor, rule, &failing.step, &failing.time);
    return failing;
}

/* One rule of one monitor, followed along a trace. */
typedef struct {
    const MonitorCase *tested;
    size_t rule;
    size_t start; /* the step before which it was last reset */
    Verdict verdict;
    uint64_t failures;
    Dfa dfa; /* where its verdicts are promised */
    uint32_t state;
} Follower;

static Trace stretch(const Vocabulary *vocabulary, const Trace *trace, size_t start, size_t end) {
    return (Trace){end - start, trace->values + start * vocabulary->variables.count,
                   trace->signals ? trace->signals + start * vocabulary->signals.count : NULL};
}

static bool is_unsure(const MonitorPlan *plan, size_t rule) {
    for (size_t i = 0; i < plan->parts.count; i++)
        if (plan->parts.items[i].rule == rule && part_is_unsure(&plan->parts.items[i]))
            return true;
    return false;
}

static bool has_overflowed(const MonitorCase *tested, const void *monitor) {
    return tested->code->overflowed && tested->code->overflowed(monitor);
}

static void check_verdict(Follower *own, const void *monitor, const Trace *seen) {
    const MonitorCase *tested = own->tested;
    bool holds = formula_holds(&tested->spec, tested->spec.rules.items[own->rule].formula, seen);
    Verdict verdict = (Verdict)tested->code->rule_verdict(monitor, own->rule);
    bool may_doubt = is_unsure(&tested->plan, own->rule) || has_overflowed(tested, monitor);
    check(tested,
          verdict_accepts(verdict) == holds || (may_doubt && verdict == VERDICT_VIOLATED_SO_FAR));
    check(tested, !verdict_is_final(own->verdict) || verdict == own->verdict);
    check(tested, !own->dfa.state_count || verdict == dfa_verdict(&own->dfa, own->state));
    own->verdict = verdict;
}

/* Those that are known stay so, and with those that the end brings they are all. */
static void check_failures(Follower *own, const void *monitor, const void *closed,
                           const Trace *seen) {
    const MonitorCase *tested = own->tested;
    const Spec *spec = &tested->spec;
    FormulaNode rule = formula_node(&spec->formulas, spec->rules.items[own->rule].formula);
    bool holds[TRACE_LENGTH];
    Failing all = {0}, known = failing_of(tested, monitor, own->rule);
    if (rule.op == OP_ALWAYS)
        formula_holds_at_steps(spec, rule.left, seen, holds);
    for (size_t i = 0; rule.op == OP_ALWAYS && i < seen->length; i++)
        if (!holds[i])
            all =
                (Failing){all.count + 1, own->start + i + 1,
                          spec->vocabulary.has_clock ? trace_time(&spec->vocabulary, seen, i) : 0};
    check(tested, own->failures <= known.count && known.count <= all.count);
    check(tested, known.count == 0 || own->verdict == VERDICT_VIOLATED);
    own->failures = known.count;
    if (closed && !has_overflowed(tested, closed)) {
        Failing ended = failing_of(tested, closed, own->rule);
        check(tested, ended.count == all.count && ended.step == all.step && ended.time == all.time);
    }
}

static void check_prefix(const MonitorCase *tested, Follower *rules, const void *monitor,
                         const Trace *trace, size_t length) {
    const Spec *spec = &tested->spec;
    void *closed = tested->code->close ? case_monitor(tested) : NULL;
    if (closed)
        tested->code->close(memcpy(closed, monitor, tested->code->monitor_bytes));
    bool accepted = true;
    for (size_t i = 0; i < spec->rules.count; i++) {
        Trace seen = stretch(&spec->vocabulary, trace, rules[i].start, length);
        check_verdict(&rules[i], monitor, &seen);
        check_failures(&rules[i], monitor, closed, &seen);
        accepted &= formula_holds(spec, spec->rules.items[i].formula, &seen);
    }
    bool finishes = tested->code->finish(monitor);
    check(tested, finishes == accepted || (has_overflowed(tested, monitor) && !finishes));
    free(closed);
}

static bool reads_earlier_signals(const Spec *spec) {
    for (Expr expr = 0; expr < spec->vocabulary.exprs.nodes.count; expr++)
        if (expr_node(&spec->vocabulary.exprs, expr).op == EXPR_PREV)
            return true;
    return false;
}

static void restart(Follower *own, size_t start) {
    *own = (Follower){own->tested, own->rule, start, VERDICT_VIOLATED_SO_FAR, .dfa = own->dfa};
}

static void follow(const MonitorCase *tested, Follower *rules, Random *random, bool resets) {
    const Vocabulary *vocabulary = &tested->spec.vocabulary;
    uint32_t count = (uint32_t)tested->spec.rules.count;
    Trace trace = random_timed_trace(random, vocabulary, TRACE_LENGTH);
    char *events = case_events(tested, &trace);
    void *monitor = case_monitor(tested);
    Verdict whole = VERDICT_VIOLATED_SO_FAR;
    for (size_t i = 0; i < count; i++)
        restart(&rules[i], 0);
    for (size_t step = 0; step < trace.length; step++) {
        if (resets && random_below(random, 16) == 0) {
            uint32_t rule = random_below(random, count);
            tested->code->reset_rule(monitor, rule);
            restart(&rules[rule], step);
        }
        if (vocabulary->has_clock && random_below(random, 2))
            tested->code->advance(monitor,
                                  trace_time(vocabulary, &trace, step) - random_below(random, 3));
        check_prefix(tested, rules, monitor, &trace, step);
        int verdict = tested->code->step(monitor, events + step * tested->code->event_bytes);
        check(tested, resets || !verdict_is_final(whole) || verdict == (int)whole);
        whole = (Verdict)verdict;
        check(tested, !verdict_accepts(whole) || tested->code->finish(monitor));
        check(tested, whole != VERDICT_VIOLATED || !tested->code->finish(monitor));
        for (size_t i = 0; i < count; i++)
            if (rules[i].dfa.state_count > 0)
                rules[i].state = dfa_step(&rules[i].dfa, rules[i].state,
                                          trace.values + step * vocabulary->variables.count);
    }
    free(monitor);
    free(events);
    trace_free(&trace);
}

static void every_prefix_agrees_with_the_evaluator(void **state) {
    const MonitorSuite *suite = *state;
    Random random = random_seeded(seed(), 1);
    for (size_t c = 0; c < suite->cases.count; c++) {
        const MonitorCase *tested = suite->cases.items[c];
        const Spec *spec = &tested->spec;
        Follower *rules = allocate(spec->rules.count, sizeof *rules);
        for (size_t i = 0; i < spec->rules.count; i++) {
            Excerpt excerpt = excerpt_of(spec, spec->rules.items[i].formula);
            Error too_large;
            rules[i] = (Follower){.tested = tested, .rule = i};
            if (is_classical(&excerpt))
                translate_rules(spec, &spec->rules.items[i], 1, (Limits){20000, 32}, &rules[i].dfa,
                                &too_large);
            free(excerpt.items);
        }
        for (int t = 0; t < TRACES; t++)
            follow(tested, rules, &random, t % 3 == 2 && !reads_earlier_signals(spec));
        for (size_t i = 0; i < spec->rules.count; i++)
            dfa_free(&rules[i].dfa);
        free(rules);
    }
}

/* Long enough for rings to wrap. A rule that has failed starts again, so that buffers also pass in
 * which none does. */
static void buffers_count_as_steps_do(void **state) {
    const MonitorSuite *suite = *state;
    Random random = random_seeded(seed(), 2);
    for (size_t c = 0; c < suite->cases.count; c++) {
        const MonitorCase *tested = suite->cases.items[c];
        const Compiled *code = tested->code;
        Trace trace = random_timed_trace(&random, &tested->spec.vocabulary, LONG_RUN);
        char *events = case_events(tested, &trace);
        void *stepped = case_monitor(tested), *ran = case_monitor(tested);
        for (size_t done = 0, count; done < LONG_RUN; done += count) {
            count = 1 + random_below(&random, random_below(&random, 2) ? 30 : 150);
            count = count < LONG_RUN - done ? count : LONG_RUN - done;
            int verdict = 0;
            for (size_t i = done; i < done + count; i++)
                verdict = code->step(stepped, events + i * code->event_bytes);
            check(tested, code->run(ran, events + done * code->event_bytes, count) == verdict);
            for (size_t rule = 0; rule < tested->spec.rules.count; rule++) {
                Failing one = failing_of(tested, stepped, rule),
                        other = failing_of(tested, ran, rule);
                check(tested, one.count == other.count && one.step == other.step);
                if (one.count > 0) {
                    code->reset_rule(stepped, rule);
                    code->reset_rule(ran, rule);
                }
            }
        }
        free(stepped);
        free(ran);
        free(events);
        trace_free(&trace);
    }
}

static void long_traces_end_with_the_evaluators_count(void **state) {
    const MonitorSuite *suite = *state;
    Random random = random_seeded(seed(), 3);
    for (size_t c = 0; c < COUNT_OF(CHOSEN_SPECS); c++) {
        const MonitorCase *tested = suite->cases.items[c];
        const Spec *spec = &tested->spec;
        Trace trace = random_timed_trace(&random, &spec->vocabulary, LONG_RUN);
        char *events = case_events(tested, &trace);
        void *monitor = case_monitor(tested);
        tested->code->run(monitor, events, trace.length);
        check(tested, tested->code->finish(monitor) == spec_holds(spec, &trace));
        tested->code->close(monitor);
        for (size_t rule = 0; rule < spec->rules.count; rule++) {
            FormulaNode node = formula_node(&spec->formulas, spec->rules.items[rule].formula);
            bool holds[LONG_RUN];
            uint64_t count = 0;
            if (node.op == OP_ALWAYS)
                formula_holds_at_steps(spec, node.left, &trace, holds);
            for (size_t i = 0; node.op == OP_ALWAYS && i < trace.length; i++)
                count += !holds[i];
            check(tested, failing_of(tested, monitor, rule).count == count);
        }
        free(monitor);
        free(events);
        trace_free(&trace);
    }
}

static void the_specs_reach_every_form(void **state) {
    const MonitorSuite *suite = *state;
    unsigned memories = 0, countings = 0;
    bool guesses = false, peeks = false, unsure = false, proved = false, stops = false;
    bool lone = false;
    for (size_t c = 0; c < suite->cases.count; c++) {
        const MonitorPlan *plan = &suite->cases.items[c]->plan;
        for (const Part *part = plan->parts.items; part < plan->parts.items + plan->parts.count;
             part++) {
            for (size_t i = 0; i < part->network.gates.count; i++)
                memories |= 1u << part->network.gates.items[i].memory;
            countings |= 1u << part->counting;
            guesses |= part->network.guess_count > 1;
            peeks |= part->peeks;
            unsure |= part_is_unsure(part);
            proved |= part->exact && part->judge.late_inputs;
            stops |= part_may_stop(part);
            lone |= part->network.lone_window > 0;
        }
    }
    assert_int_equal(memories, (2u << MEMORY_INTERVALS) - 1);
    assert_int_equal(countings, (2u << COUNTING_INSTANCES) - 1);
    assert_true(guesses && peeks && unsure && proved && stops && lone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prefix_agrees_with_the_evaluator),
        cmocka_unit_test(buffers_count_as_steps_do),
        cmocka_unit_test(long_traces_end_with_the_evaluators_count),
        cmocka_unit_test(the_specs_reach_every_form),
    };
    return cmocka_run_group_tests(tests, build_suite, suite_free);
}
