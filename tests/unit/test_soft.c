/* The circuit, its tapes and the interpreter that plays them. */
#include "interpreted.h"
#include "layer_checks.h"
#include "parsing.h"
#include "query_checks.h"
#include "random_spec.h"
#include "soft/library.h"
#include "testing.h"

#include <math.h>
#include <string.h>

static void check_random_specs(Semantics semantics, int count) {
    Random random = random_seeded(1, semantics);
    for (int i = 0; i < count; i++) {
        SpecShape shape = {.booleans = i % 3,
                           .oneofs = i % 3 ? i % 2 : 1 + i % 2,
                           .values = 4,
                           .rules = 1,
                           .size = 8};
        Interpreted *it = interpret(random_spec(&random, shape), semantics);
        check_engine(&it->engine, &it->dfa, semantics, &random);
        interpreted_free(it);
    }
}

static void exact_is_the_sum_over_all_traces(void **state) {
    (void)state;
    check_random_specs(SEMANTICS_EXACT, 100);
}

static void every_question_is_a_sum_over_all_traces(void **state) {
    (void)state;
    Random random = {6};
    for (int i = 0; i < 240; i++) {
        SpecShape shape = {.booleans = i % 3,
                           .oneofs = i % 3 ? i % 2 : 1 + i % 2,
                           .values = 3,
                           .rules = 1,
                           .size = 8};
        Spec spec = random_spec(&random, shape);
        spec.vocabulary.variables.items[0].given = i % 5 == 0;
        Interpreted *it = interpret(spec, SEMANTICS_EXACT);
        setenv("LTLFC_SIMD", SET_NAMES[random_below(&random, COUNT_OF(SET_NAMES))], 1);
        check_questions(&it->engine, &it->dfa, &random);
        interpreted_free(it);
    }
    unsetenv("LTLFC_SIMD");
}

static void samples_come_as_often_as_they_should(void **state) {
    (void)state;
    Random random = {7};
    Interpreted *it = interpret(
        spec_from("oneof x { a, b, c }\nbool p\nrule G(a -> F(b & p)) & F !c"), SEMANTICS_EXACT);
    check_samples(&it->engine, &it->dfa, 0, &random);
    check_samples(&it->engine, &it->dfa, 0.8f, &random);
    check_samples(&it->engine, &it->dfa, 0.2f, &random);
    interpreted_free(it);
}

/* Shares cut the batch at other places than the lanes do, and run in their own workspaces. */
static void shares_give_the_results_of_the_whole_batch(void **state) {
    (void)state;
    Random random = {8};
    Interpreted *it = interpret(spec_from("G(a -> F b) & (c U a)"), SEMANTICS_EXACT);
    Asked whole, cut;
    asked_init(&whole, &it->dfa, 75, 9);
    asked_init(&cut, &it->dfa, 75, 9);
    asked_fill(&whole, &it->dfa, false, &random);
    cut.query.x = whole.x;
    cut.query.lengths = whole.lengths;
    cut.query.accepted = whole.accepted;
    cut.query.grad_result = whole.grad_result;
    for (ltlfc_question question = LTLFC_OUTCOME; question <= LTLFC_SAMPLE; question++) {
        asked_run(&whole, &it->engine, question);
        cut.query.question = question;
        memset(cut.query.result, 0xff, 75 * cut.cells * sizeof(float));
        memset(cut.query.values, 0x7f, 75 * cut.cells * sizeof(int32_t));
        void *workspace =
            allocate(ltlfc_sweep_shares(TASK_MEASURE, it->automaton, &cut.query, NULL, 3, NULL), 1);
        for (Task task = TASK_ANSWER;
             task <= (question <= LTLFC_STATES ? TASK_DIFFERENTIATE : TASK_ANSWER); task++)
            ltlfc_sweep_shares(task, it->automaton, &cut.query, workspace, 3, NULL);
        free(workspace);
        assert_memory_equal(cut.query.result, whole.query.result, 75 * cut.cells * sizeof(float));
        assert_memory_equal(cut.query.values, whole.query.values, 75 * cut.cells * sizeof(int32_t));
        assert_memory_equal(cut.query.grad_x, whole.query.grad_x, sizeof(float) * 75 * 9 * 3);
    }
    arena_free(&whole.arena);
    arena_free(&cut.arena);
    interpreted_free(it);
}

static void what_cannot_be_answered_takes_no_bytes(void **state) {
    (void)state;
    Interpreted *fuzzy = interpret(spec_from("G a"), SEMANTICS_GODEL);
    Interpreted *wide =
        interpret(spec_from("oneof x, y, z { 0..99 }\nrule G(x = 0)"), SEMANTICS_EXACT);
    const struct {
        const Interpreted *it;
        ltlfc_query query;
        bool possible;
    } cases[] = {
        {fuzzy, {LTLFC_STATES, .steps = 1}, true},
        {fuzzy, {LTLFC_POSTERIOR, .steps = 1}, false},
        {fuzzy, {.stay = 0.9f}, false},
        {wide, {LTLFC_SAMPLE, .steps = 1}, true},
        {wide, {.stay = 0.9f}, false},
        {wide, {.stay = NAN}, false},
        {wide, {.batch = SIZE_MAX / 4, .steps = 1000}, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(ltlfc_query_bytes(cases[i].it->automaton, &cases[i].query) > 0,
                         cases[i].possible);
    assert_int_equal(ltlfc_open_tables(wide->tables.bytes, wide->tables.length - 1, NULL), 0);
    interpreted_free(fuzzy);
    interpreted_free(wide);
}

/* The result after t steps is the outcome of the sequence cut there, and so is its gradient. */
static void fuzzy_prefixes_are_the_outcomes_of_shorter_sequences(void **state) {
    (void)state;
    enum { BATCH = 5, STEPS = 4, CELLS = BATCH * STEPS * 2 };
    Random random = {9};
    Interpreted *it = interpret(spec_from("G(a -> F b)"), SEMANTICS_PRODUCT);
    Asked asked;
    float prefixes[CELLS], gradient[CELLS];
    asked_init(&asked, &it->dfa, BATCH, STEPS);
    for (size_t i = 0; i < CELLS; i++) {
        asked.x[i] = (float)random_uniform(&random);
        asked.grad_result[i] = 1;
    }
    asked_run(&asked, &it->engine, LTLFC_PREFIXES);
    memcpy(prefixes, asked.query.result, sizeof prefixes);
    memcpy(gradient, asked.query.grad_x, sizeof gradient);
    for (int32_t length = 1; length <= STEPS; length++) {
        for (size_t row = 0; row < BATCH; row++)
            asked.lengths[row] = length;
        asked_run(&asked, &it->engine, LTLFC_OUTCOME);
        for (size_t i = 0; i < 2 * BATCH; i++)
            assert_close(prefixes[(i / 2 * STEPS + length - 1) * 2 + i % 2],
                         asked.query.log_probs[i], 1e-6);
        for (size_t i = 0; i < CELLS; i++)
            gradient[i] -= asked.query.grad_x[i];
    }
    for (size_t i = 0; i < CELLS; i++)
        assert_close(gradient[i], 0, 1e-4);
    arena_free(&asked.arena);
    interpreted_free(it);
}

static void fuzzy_semantics_follow_their_definitions(void **state) {
    (void)state;
    for (Semantics semantics = SEMANTICS_PRODUCT; semantics < SEMANTICS_DEFAULT; semantics++)
        check_random_specs(semantics, 150);
}

/* A rule that looks nine steps ahead makes the automaton large, whatever the other says. */
static void large_automata_are_pushed_down_their_diagrams(void **state) {
    (void)state;
    static const char *const SPECS[] = {
        "oneof x, y { a, b }\nbool p\nrule G(p -> WX[9] y = a)\nrule x = b U (p & X y = b)",
        "oneof x { a, b, c }\noneof unused { d, e }\nrule G(a -> WX[9] b)\nrule F c",
    };
    Random random = {2};
    for (size_t i = 0; i < COUNT_OF(SPECS); i++) {
        Interpreted *it = interpret(spec_from(SPECS[i]), SEMANTICS_EXACT);
        assert_false(it->by_edges);
        check_engine(&it->engine, &it->dfa, SEMANTICS_EXACT, &random);
        interpreted_free(it);
    }
}

static void long_sequences_keep_both_outcomes(void **state) {
    (void)state;
    Interpreted *it = interpret(spec_from(AGAINST_THE_ODDS), SEMANTICS_EXACT);
    check_against_the_odds(&it->engine);
    check_long_sequences(&it->engine);
    interpreted_free(it);
}

/* In floats, these probabilities add up to a little more than 1. */
static void rounding_does_not_pile_up_in_a_sink(void **state) {
    (void)state;
    const size_t steps = 10000;
    Interpreted *it = interpret(spec_from("oneof x { a, b }\nrule G a"), SEMANTICS_EXACT);
    Pass pass = pass_new(1, steps, 2);
    for (size_t i = 0; i < 2 * steps; i++)
        pass.probs[i] = nextafterf(0.5f, 1);
    pass_run(&it->engine, &pass);
    assert_close(pass.log_probs[0], 0, 0);
    assert_close(pass.log_probs[1], (double)steps * log(0.5), 2e-3);
    pass_free(&pass);
    interpreted_free(it);
}

/* A trainer must notice a network that has diverged. */
static void a_nan_spoils_its_own_sequence_alone(void **state) {
    (void)state;
    for (Semantics semantics = SEMANTICS_EXACT; semantics <= SEMANTICS_PRODUCT; semantics++) {
        Interpreted *it = interpret(spec_from("G a"), semantics);
        Pass pass = pass_new(2, 1, 1);
        pass.probs[0] = NAN;
        pass.probs[1] = 0.25f;
        pass.grad_log_probs[3] = 1;
        pass_run(&it->engine, &pass);
        assert_true(isnan(pass.log_probs[0]) && isnan(pass.log_probs[1]));
        assert_close(pass.log_probs[3], log(0.25), 1e-6);
        assert_close(pass.grad_probs[1], 4, 1e-5);
        pass_free(&pass);
        interpreted_free(it);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_is_the_sum_over_all_traces),
        cmocka_unit_test(every_question_is_a_sum_over_all_traces),
        cmocka_unit_test(samples_come_as_often_as_they_should),
        cmocka_unit_test(shares_give_the_results_of_the_whole_batch),
        cmocka_unit_test(what_cannot_be_answered_takes_no_bytes),
        cmocka_unit_test(fuzzy_prefixes_are_the_outcomes_of_shorter_sequences),
        cmocka_unit_test(fuzzy_semantics_follow_their_definitions),
        cmocka_unit_test(large_automata_are_pushed_down_their_diagrams),
        cmocka_unit_test(long_sequences_keep_both_outcomes),
        cmocka_unit_test(rounding_does_not_pile_up_in_a_sink),
        cmocka_unit_test(a_nan_spoils_its_own_sequence_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
