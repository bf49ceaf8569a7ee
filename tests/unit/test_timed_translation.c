/* Automata of rules with windows, comparisons and patterns, against the direct evaluator. */
#include "logic/evaluate.h"
#include "logic/print.h"
#include "parsing.h"
#include "random_timed.h"
#include "testing.h"
#include "translate/translate.h"

#include <string.h>

static const Limits SMALL = {.max_states = 5000, .max_memory_mb = 8};

static void assert_agrees(const Spec *spec, const Dfa *dfa, Random *random, uint32_t longest) {
    for (int i = 0; i < 40; i++) {
        Trace trace =
            random_timed_trace(random, &spec->vocabulary, 1 + random_below(random, longest));
        if (dfa_accepts(dfa, &trace) != spec_holds(spec, &trace)) {
            Text text = {0};
            print_trace(&text, &spec->vocabulary, &trace);
            fail_msg("%s differs on %s", spec->text, text.bytes);
        }
        trace_free(&trace);
    }
}

/* Returns whether the spec was small enough. */
static bool check_random_spec(Random *random, TimedShape shape, uint32_t longest) {
    Spec spec = random_timed_spec(random, shape);
    Dfa dfa;
    Error error;
    bool translated = translate_spec(&spec, SMALL, &dfa, &error);
    if (translated)
        assert_agrees(&spec, &dfa, random, longest);
    else
        assert_int_equal(error.status, STATUS_LIMIT);
    dfa_free(&dfa);
    spec_free(&spec);
    return translated;
}

static void random_specs_agree_with_the_evaluator(void **state) {
    (void)state;
    Random random = random_seeded(1, 0);
    int translated = 0;
    for (int i = 0; i < 1000; i++) {
        TimedShape shape = random_timed_shape(&random);
        shape.clock = false;
        shape.rules = 1 + (i % 4 == 0);
        translated += check_random_spec(&random, shape, 14);
    }
    assert_in_range(translated, 950, 1000);
}

static void wide_windows_agree_with_the_evaluator(void **state) {
    (void)state;
    Random random = random_seeded(2, 0);
    int translated = 0;
    for (int i = 0; i < 120; i++)
        translated += check_random_spec(
            &random, (TimedShape){.booleans = 2, .rules = 1, .size = 2, .bound = 50}, 150);
    assert_in_range(translated, 80, 120);
}

static uint32_t states_of(const char *text) {
    Spec spec = spec_from(text);
    Dfa dfa;
    Error error;
    assert_ok(
        translate_spec(&spec, (Limits){.max_states = 200000, .max_memory_mb = 100}, &dfa, &error),
        error);
    uint32_t states = dfa.state_count;
    dfa_free(&dfa);
    spec_free(&spec);
    return states;
}

/* Spelt out step by step, any of these would pass the memory that they get. */
static void long_windows_take_linear_space(void **state) {
    (void)state;
    assert_int_equal(states_of("G(a -> F[0..12000] b)"), 12003);
    assert_int_equal(states_of("G(a -> F[2..3600] b)"), 7202);
    assert_int_equal(states_of("F[6000..12000] a"), 12003);
    assert_int_equal(states_of("G(a -> O[0..12000] b)"), 12003);
    assert_int_equal(states_of("G(a -> X[12000] true)"), 12001);
}

static void overlapping_demands_do_not_multiply(void **state) {
    (void)state;
    assert_int_equal(states_of("G(a -> G[40..120] b)"), 10783);
}

static void sums_do_not_list_their_combinations(void **state) {
    (void)state;
    assert_int_equal(states_of("oneof a, b, c, d, e, f, g, h, i, j, k, l { 0..9 } "
                               "G(a + b + c + d + e + f = g + h + i + j + k + l)"),
                     3);
}

static void assert_refused(const char *text, Status status, const char *message) {
    Spec spec = spec_from(text);
    Dfa dfa;
    Error error;
    assert_false(translate_spec(&spec, DEFAULT_LIMITS, &dfa, &error));
    if (!strstr(error.message, message) || strstr(error.message, "--max"))
        fail_msg("%s", error.message);
    assert_int_equal(error.status, status);
    spec_free(&spec);
}

static void an_exponential_window_is_named(void **state) {
    (void)state;
    assert_refused("G(a -> F[20..50] b)", STATUS_LIMIT, "the window F[20..50]");
    assert_refused("rule G(c -> F[0..900] d) rule G(a -> F[0..2000] G[0..200] b)", STATUS_LIMIT,
                   "the window G[0..200]");
    assert_refused("G(c -> F[0..900] d & Y[40] b)", STATUS_LIMIT, "the window Y[40]");
}

static void a_window_that_other_rules_tame_is_translated(void **state) {
    (void)state;
    assert_in_range(states_of("rule G(a -> X[40] b) rule G(a -> WX G !a)"), 40, 50);
}

static void a_window_in_time_is_refused_by_line(void **state) {
    (void)state;
    assert_refused("bool a time t in ms\nrule quick: G F[0..2s] a", STATUS_INPUT,
                   "test:2: rule quick has a window in time, F[0..2000ms]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_specs_agree_with_the_evaluator),
        cmocka_unit_test(wide_windows_agree_with_the_evaluator),
        cmocka_unit_test(long_windows_take_linear_space),
        cmocka_unit_test(overlapping_demands_do_not_multiply),
        cmocka_unit_test(sums_do_not_list_their_combinations),
        cmocka_unit_test(an_exponential_window_is_named),
        cmocka_unit_test(a_window_that_other_rules_tame_is_translated),
        cmocka_unit_test(a_window_in_time_is_refused_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
