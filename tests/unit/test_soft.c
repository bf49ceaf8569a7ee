/* The circuit, its tapes and the interpreter that plays them. */
#include "emit/layer/tape.h"
#include "layer_checks.h"
#include "parsing.h"
#include "random_spec.h"
#include "soft/interpreter.h"
#include "testing.h"

#include <math.h>

typedef struct {
    Spec spec;
    Dfa dfa;
    bool by_edges;
    Tape tapes[4];
    ltlfc_circuit circuit;
    ltlfc_engine engine;
} Interpreted;

/* Takes over the spec. */
static Interpreted *interpret(Spec spec, Semantics semantics) {
    Interpreted *it = allocate(1, sizeof *it);
    Error error;
    LayerPlan plan;
    it->spec = spec;
    assert_ok(translate_spec(&it->spec, DEFAULT_LIMITS, &it->dfa, &error), error);
    EmitOptions options = {.semantics = semantics, .style = STYLE_DEFAULT};
    assert_ok(layer_plan(&it->dfa, &options, &plan, &error), error);
    it->by_edges = plan.guards != NULL;
    ltlfc_circuit *circuit = &it->circuit;
    *circuit = (ltlfc_circuit){.exact = semantics == SEMANTICS_EXACT,
                               .width = spec.vocabulary.width,
                               .state_count = it->dfa.state_count};
    const Routine *routines[] = {&plan.step, &plan.step_gradient, &plan.judge,
                                 &plan.judge_gradient};
    ltlfc_tape *tapes[] = {&circuit->step, &circuit->step_gradient, &circuit->judge,
                           &circuit->judge_gradient};
    for (size_t i = 0; i < COUNT_OF(tapes); i++) {
        it->tapes[i] = tape_record(&plan.circuit, routines[i]);
        *tapes[i] = (ltlfc_tape){it->tapes[i].length, it->tapes[i].words.items};
        if (it->tapes[i].slot_count > circuit->slot_count)
            circuit->slot_count = it->tapes[i].slot_count;
    }
    it->engine = soft_interpreter(&(ltlfc_automaton){.circuit = circuit});
    layer_plan_free(&plan);
    return it;
}

static void release(Interpreted *it) {
    for (size_t i = 0; i < COUNT_OF(it->tapes); i++)
        free(it->tapes[i].words.items);
    dfa_free(&it->dfa);
    spec_free(&it->spec);
    free(it);
}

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
        release(it);
    }
}

static void exact_is_the_sum_over_all_traces(void **state) {
    (void)state;
    check_random_specs(SEMANTICS_EXACT, 300);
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
        release(it);
    }
}

static void long_sequences_keep_both_outcomes(void **state) {
    (void)state;
    Interpreted *it = interpret(spec_from(AGAINST_THE_ODDS), SEMANTICS_EXACT);
    check_against_the_odds(&it->engine);
    release(it);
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
    release(it);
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
        release(it);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_is_the_sum_over_all_traces),
        cmocka_unit_test(fuzzy_semantics_follow_their_definitions),
        cmocka_unit_test(large_automata_are_pushed_down_their_diagrams),
        cmocka_unit_test(long_sequences_keep_both_outcomes),
        cmocka_unit_test(rounding_does_not_pile_up_in_a_sink),
        cmocka_unit_test(a_nan_spoils_its_own_sequence_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
