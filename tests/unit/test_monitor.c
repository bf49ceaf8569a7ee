/* Monitors for random specs, compiled in each style and compared with the evaluator step by step.
 */
#include "automata/reach.h"
#include "cli/bench_job.h"
#include "compiled_monitors.h"
#include "logic/evaluate.h"
#include "parsing.h"
#include "random_spec.h"
#include "testing.h"

#include <string.h>

enum { SMALL_SPECS = 24, TRACES = 12, TRACE_LENGTH = 10, LONG_TRACE = 20000 };

static const SpecShape LARGE_SHAPES[] = {
    {.booleans = 3, .rules = 12, .size = 3},
    {.oneofs = 1, .values = 9, .rules = 150, .size = 3},
    {.booleans = 12, .oneofs = 3, .values = 9, .rules = 140, .size = 4},
    {.booleans = 40, .rules = 70, .size = 5},
    {.booleans = 260, .oneofs = 2, .values = 4, .rules = 80, .size = 5},
    {.booleans = 16, .rules = 7, .size = 7},
    {.booleans = 6, .oneofs = 3, .values = 5, .rules = 5, .size = 8},
};

/* Shapes that chance seldom finds. */
static const char *const CHOSEN_SPECS[] = {
    "(G true | F false) & !(false U false)",
    "G(a -> F[0..13] b)",
    "G(a -> F[0..40] b)",
    "bool p, q\noneof x { a, b, c }\nG(p & a -> F[0..20] (q | c))",
    "G(a -> F[0..300] b)",
    "G(a -> F[0..300] b) & G(c -> F d)",
    /* A clock, which guesses seldom get right. */
    "a & G(a -> WX[50] a) & G(a -> G[1..49] !a) & G(b -> F c) & G(d -> F e) & G(f -> F b)",
    "oneof s { a, b, c, d, e }\nG(a -> WX[8] (b | c | a)) & F(d & X e)",
    /* It never forgets whether the first step was an a, so guesses go wrong. */
    "(a & F(b & X[7] last)) | (!a & F(c & X[7] last)) | G(c -> F[0..9] b) U (a & b & c & last)",
    "rule G(a -> F b) rule G(c -> F d) rule G(e -> F f) rule G(g -> F h) rule G(b -> F[0..3] e)",
    "G((p1 & p2 | p3 & !p4 | p5 & p6 & p7) -> F(p8 & p9 | p10 & p11 | p12 & p13 & p14 & !p15))",
    "G((a & b | c & !d) -> F(e & f | g & h))",
    "bool p\noneof x { a, b, c }\noneof y { 0..4 }\nbool q, r\nG(p & b -> F(y = 3 & q | c & r))",
    "oneof s { 0..299 }\nG(s = 7 | s = 299 -> F(s = 0 | s = 256))",
    ("rule G(a -> F b) rule G(b -> G !c) rule G(a -> X G !b) rule F c rule true rule X true\n"
     "rule G(c -> F[0..20] a) rule a U b rule G !(a & b & c) rule false | F a"),
};

/* Rules too large to slice, over few Booleans or over many. */
static Spec large_rules(unsigned booleans) {
    Text text = {0};
    for (unsigned i = 0; i < 14; i++)
        text_format(&text, "rule G(p%u -> F[0..%u] (p%u | p%u))\n", 3 * i % booleans, 17 + i,
                    (3 * i + 1) % booleans, (3 * i + 2) % booleans);
    Spec spec = spec_from(text_string(&text));
    text_free(&text);
    return spec;
}

/* Counting failures has a test of its own. */
static void add_specs(MonitorSuite *suite, Style style) {
    Random random = random_seeded(4, 0);
    VEC(Spec) specs = {0};
    for (int i = 0; i < SMALL_SPECS; i++)
        VEC_PUSH(specs, random_spec(&random, random_shape(&random)));
    for (size_t i = 0; i < COUNT_OF(LARGE_SHAPES); i++)
        VEC_PUSH(specs, random_spec(&random, LARGE_SHAPES[i]));
    for (size_t i = 0; i < COUNT_OF(CHOSEN_SPECS); i++)
        VEC_PUSH(specs, spec_from(CHOSEN_SPECS[i]));
    VEC_PUSH(specs, large_rules(4));
    VEC_PUSH(specs, large_rules(42));
    Error error;
    for (size_t i = 0; i < specs.count; i++)
        assert_ok(suite_add(suite, specs.items[i], style,
                            (MonitorOptions){.failures = FAILURES_NONE}, &error),
                  error);
    free(specs.items);
}

static int build_suite(void **state) {
    MonitorSuite *suite = *state = allocate(1, sizeof *suite);
    add_specs(suite, STYLE_UNROLLED);
    add_specs(suite, STYLE_TABLE);
    suite_compile(suite);
    return 0;
}

static Verdict verdict_after(const Dfa *dfa, const Trace *trace) {
    uint32_t state = 0;
    for (size_t i = 0; i < trace->length; i++)
        state = dfa_step(dfa, state, trace->values + i * dfa->vocabulary->variables.count);
    return dfa_verdict(dfa, state);
}

/* The evaluator says whether a verdict accepts, and the automata whether it is final. */
static void check_verdicts(const MonitorCase *tested, const void *monitor, int verdict,
                           const Trace *trace) {
    const Spec *spec = &tested->spec;
    bool *holds = allocate(spec->rules.count, sizeof *holds);
    bool all_hold = rules_hold(spec, spec->rules.items, spec->rules.count, trace, holds);
    assert_int_equal(verdict <= VERDICT_SATISFIED_SO_FAR, all_hold);
    Verdict worst = VERDICT_SATISFIED;
    for (size_t rule = 0; rule < spec->rules.count; rule++) {
        Verdict own = (Verdict)tested->code->rule_verdict(monitor, rule);
        assert_int_equal(own <= VERDICT_SATISFIED_SO_FAR, holds[rule]);
        if (tested->plan.rules[rule].state_count > 0)
            assert_int_equal(own, verdict_after(&tested->plan.rules[rule], trace));
        worst = own > worst ? own : worst;
    }
    assert_int_equal(verdict,
                     tested->plan.whole ? verdict_after(tested->plan.whole, trace) : worst);
    free(holds);
}

static void every_step_agrees_with_the_evaluator(void **state) {
    const MonitorSuite *suite = *state;
    Random random = random_seeded(4, 1);
    for (size_t c = 0; c < suite->cases.count; c++)
        for (int t = 0; t < TRACES; t++) {
            const MonitorCase *tested = suite->cases.items[c];
            Trace trace = random_trace(&random, &tested->spec.vocabulary, TRACE_LENGTH);
            char *events = case_events(tested, &trace);
            void *monitor = case_monitor(tested);
            Trace prefix = {.values = trace.values};
            check_verdicts(tested, monitor, tested->code->run(monitor, NULL, 0), &prefix);
            while (prefix.length < trace.length) {
                const char *event = events + prefix.length++ * tested->code->event_bytes;
                check_verdicts(tested, monitor, tested->code->step(monitor, event), &prefix);
            }
            free(monitor);
            free(events);
            free(trace.values);
        }
}

/* Cuts the trace into buffers of up to `longest` events. The monitors must match byte for byte. */
static void compare_run_with_steps(const MonitorCase *tested, const char *events, size_t length,
                                   uint32_t longest, Random *random) {
    const Compiled *code = tested->code;
    void *stepped = case_monitor(tested), *ran = case_monitor(tested);
    for (size_t done = 0, count; done < length; done += count) {
        count = 1 + random_below(random, longest);
        count = count < length - done ? count : length - done;
        int verdict = 0;
        for (size_t i = done; i < done + count; i++)
            verdict = code->step(stepped, events + i * code->event_bytes);
        assert_int_equal(code->run(ran, events + done * code->event_bytes, count), verdict);
        assert_memory_equal(ran, stepped, code->monitor_bytes);
    }
    free(stepped);
    free(ran);
}

static void run_agrees_with_steps(void **state) {
    const MonitorSuite *suite = *state;
    Random random = random_seeded(4, 2);
    for (size_t c = 0; c < suite->cases.count; c++) {
        const MonitorCase *tested = suite->cases.items[c];
        Trace lively = bench_events(&tested->spec.vocabulary, tested->plan.whole);
        lively.length = lively.length < LONG_TRACE ? lively.length : LONG_TRACE;
        char *events = case_events(tested, &lively);
        compare_run_with_steps(tested, events, lively.length, LONG_TRACE, &random);
        compare_run_with_steps(tested, events, lively.length / 4, 900, &random);
        for (size_t start = 0; start < 40; start++)
            compare_run_with_steps(tested, events + start * tested->code->event_bytes, 20, 9,
                                   &random);
        free(events);
        free(lively.values);
    }
}

static void check_poisoning(const MonitorCase *tested, const char *events, size_t bad,
                            size_t length) {
    const Compiled *code = tested->code;
    void *stepped = case_monitor(tested), *ran = case_monitor(tested);
    code->run(stepped, events, bad);
    assert_false(code->out_of_range(stepped));
    assert_int_equal(code->step(stepped, events + bad * code->event_bytes), VERDICT_VIOLATED);
    assert_int_equal(code->run(ran, events, length), VERDICT_VIOLATED);
    assert_true(code->out_of_range(stepped) && code->out_of_range(ran));
    assert_int_equal(code->rule_verdict(ran, 0), VERDICT_VIOLATED);
    code->init(ran);
    assert_false(code->out_of_range(ran));
    free(stepped);
    free(ran);
}

static void an_event_out_of_range_violates_for_good(void **state) {
    const MonitorSuite *suite = *state;
    Random random = random_seeded(4, 3);
    for (size_t c = 0; c < suite->cases.count; c++) {
        const MonitorCase *tested = suite->cases.items[c];
        const Vocabulary *vocabulary = &tested->spec.vocabulary;
        for (size_t v = 0; v < vocabulary->variables.count; v++)
            for (int t = 0; t < 6 && !variable_is_boolean(&vocabulary->variables.items[v]); t++) {
                Trace trace = random_trace(&random, vocabulary, t < 3 ? 6 + t : 1001);
                size_t bad = random_below(&random, (uint32_t)trace.length);
                trace.values[bad * vocabulary->variables.count + v] =
                    t % 2 ? UINT32_MAX : vocabulary->variables.items[v].size;
                char *events = case_events(tested, &trace);
                check_poisoning(tested, events, bad, trace.length);
                free(events);
                free(trace.values);
            }
    }
}

/* The rule then has the verdicts of a trace that starts there, and the others are untouched. */
static void one_rule_starts_again(void **state) {
    const MonitorSuite *suite = *state;
    Random random = random_seeded(4, 4);
    for (size_t c = 0; c < suite->cases.count; c++) {
        const MonitorCase *tested = suite->cases.items[c];
        const Compiled *code = tested->code;
        Trace trace = random_trace(&random, &tested->spec.vocabulary, TRACE_LENGTH);
        char *events = case_events(tested, &trace);
        void *reset = case_monitor(tested), *old = case_monitor(tested),
             *fresh = case_monitor(tested);
        size_t chosen = random_below(&random, (uint32_t)tested->spec.rules.count);
        code->run(reset, events, TRACE_LENGTH / 2);
        code->run(old, events, TRACE_LENGTH / 2);
        code->reset_rule(reset, chosen);
        for (size_t step = TRACE_LENGTH / 2; step < TRACE_LENGTH; step++) {
            int worst = VERDICT_SATISFIED;
            for (size_t rule = 0; rule < tested->spec.rules.count; rule++) {
                int own = code->rule_verdict(reset, rule);
                assert_int_equal(own, code->rule_verdict(rule == chosen ? fresh : old, rule));
                worst = own > worst ? own : worst;
            }
            assert_int_equal(code->run(reset, NULL, 0), worst);
            code->step(reset, events + step * code->event_bytes);
            code->step(old, events + step * code->event_bytes);
            code->step(fresh, events + step * code->event_bytes);
        }
        free(reset);
        free(old);
        free(fresh);
        free(events);
        free(trace.values);
    }
}

static void the_specs_reach_every_representation(void **state) {
    const MonitorSuite *suite = *state;
    unsigned kinds = 0, joint_kinds = 0, strided_kinds = 0;
    bool bytewise = false, staged = false, fed = false, several = false, mixed = false,
         blind = false, borrowed = false;
    for (size_t i = 0; i < suite->cases.count; i++) {
        const MonitorPlan *plan = &suite->cases.items[i]->plan;
        for (const Pass *pass = plan->passes.items; pass < plan->passes.items + plan->passes.count;
             pass++) {
            *(pass->tuples ? &joint_kinds : &kinds) |= 1u << pass->kind;
            strided_kinds |= pass->stride > 0 ? 1u << pass->kind : 0;
            staged |= pass->table.alphabet.stage_count > 1;
        }
        for (uint32_t bank = 0; bank < plan->slices.bank_count; bank++)
            fed |= plan->slices.banks[bank].feed_count > 0;
        borrowed |= plan->borrowed.bank_count > 0;
        several |= plan->passes.count > 1;
        mixed |= plan->slices.bank_count > 0 && plan->machine_count > 1;
        bytewise |= plan->bytewise && plan->tabled > 0 && plan->slices.bank_count > 0;
        blind |= plan->whole == NULL;
    }
    assert_int_equal(kinds, (2u << PASS_STEPS) - 1);
    assert_int_equal(joint_kinds, (2u << PASS_STREAMS) - 1);
    assert_int_equal(strided_kinds, (2u << PASS_PAIRS) - 1);
    assert_true(bytewise);
    assert_true(staged);
    assert_true(fed);
    assert_true(several);
    assert_true(mixed);
    assert_true(blind);
    assert_true(borrowed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_agrees_with_the_evaluator),
        cmocka_unit_test(run_agrees_with_steps),
        cmocka_unit_test(an_event_out_of_range_violates_for_good),
        cmocka_unit_test(one_rule_starts_again),
        cmocka_unit_test(the_specs_reach_every_representation),
    };
    return cmocka_run_group_tests(tests, build_suite, suite_free);
}
