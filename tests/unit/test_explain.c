/* Explanations and comparisons, which avoid building products, against building them. */
#include "analysis/compare.h"
#include "analysis/explain.h"
#include "automata/reach.h"
#include "logic/evaluate.h"
#include "random_spec.h"
#include "testing.h"

enum { MOST_RULES = 6, ALL_RULES = (1 << MOST_RULES) - 1 };

/* The length of a shortest trace on which the formula holds, or 0. */
static size_t shortest(const Spec *spec, Formula formula) {
    Dfa dfa = {0};
    Error error;
    Trace trace;
    assert_ok(translate_rules(spec, &(Rule){.name = "twin", .formula = formula}, 1, DEFAULT_LIMITS,
                              &dfa, &error),
              error);
    dfa_example(&dfa, true, &trace);
    free(trace.values);
    dfa_free(&dfa);
    return trace.length;
}

/* `rules` has a bit for each rule. */
static Formula conjunction(Spec *spec, unsigned rules) {
    Formula all = formula_constant(&spec->formulas, OP_TRUE);
    for (size_t i = 0; i < spec->rules.count; i++)
        if (rules >> i & 1)
            all = formula_binary(&spec->formulas, OP_AND, all, spec->rules.items[i].formula);
    return all;
}

static bool possible(Spec *spec, unsigned rules, Formula goal) {
    return shortest(spec, formula_binary(&spec->formulas, OP_AND, conjunction(spec, rules), goal)) >
           0;
}

static void assert_minimal_core(Spec *spec, const RuleSet *core, Formula goal) {
    unsigned rules = 0;
    for (size_t i = 0; i < core->count; i++)
        rules |= 1u << core->items[i];
    assert_false(possible(spec, rules, goal));
    for (size_t i = 0; i < core->count; i++)
        assert_true(possible(spec, rules & ~(1u << core->items[i]), goal));
}

static void check_examples(Spec *spec, const Explanation *explanation) {
    Formula all = conjunction(spec, ALL_RULES);
    assert_int_equal(explanation->accepted.length, shortest(spec, all));
    assert_int_equal(explanation->rejected.length,
                     shortest(spec, formula_unary(&spec->formulas, OP_NOT, all)));
    assert_int_equal(explanation->satisfiable,
                     spec_holds(spec, &explanation->accepted) ? ANSWER_YES : ANSWER_NO);
    assert_false(spec_holds(spec, &explanation->rejected));
}

static void check_implied(Spec *spec, const Explanation *explanation) {
    size_t listed = 0;
    for (uint32_t rule = 0; rule < spec->rules.count; rule++) {
        Formula broken = formula_unary(&spec->formulas, OP_NOT, spec->rules.items[rule].formula);
        if (possible(spec, ALL_RULES & ~(1u << rule), broken))
            continue;
        assert_true(listed < explanation->implied.count);
        assert_int_equal(explanation->implied.items[listed].rule, rule);
        assert_minimal_core(spec, &explanation->implied.items[listed++].by, broken);
    }
    assert_int_equal(listed, explanation->implied.count);
}

static void check_dead(Spec *spec, const Explanation *explanation) {
    for (uint32_t i = 0; i < spec->vocabulary.variables.count; i++) {
        const Variable *variable = &spec->vocabulary.variables.items[i];
        for (uint32_t value = first_symbol(variable); value < variable->size; value++) {
            Formula occurs = formula_unary(&spec->formulas, OP_EVENTUALLY,
                                           formula_atom(&spec->formulas, i, value));
            assert_int_equal(explanation->dead[symbol_column(variable, value)],
                             !possible(spec, ALL_RULES, occurs));
        }
    }
}

static Spec random_rules(Random *random) {
    SpecShape shape = random_shape(random);
    shape.rules = 2 + random_below(random, MOST_RULES - 1);
    shape.size = 5;
    return random_spec(random, shape);
}

/* With so few states allowed, many of the products cannot be built. */
static void explanations_agree_with_products(void **state) {
    (void)state;
    Random random = random_seeded(3, 0);
    size_t conflicts = 0, without_product = 0, implied = 0;
    for (int round = 0; round < 600; round++) {
        Spec spec = random_rules(&random);
        Limits limits = {round % 2 ? 8 : DEFAULT_MAX_STATES, DEFAULT_MAX_MEMORY_MB};
        Explanation explanation;
        Error error;
        if (explain_spec(&spec, limits, 1, &explanation, &error)) {
            check_examples(&spec, &explanation);
            if (explanation.satisfiable == ANSWER_NO) {
                assert_minimal_core(&spec, &explanation.conflict,
                                    formula_constant(&spec.formulas, OP_TRUE));
            } else {
                check_implied(&spec, &explanation);
                check_dead(&spec, &explanation);
                without_product += !explanation.has_product;
            }
            conflicts += explanation.conflict.count > 1;
            implied += explanation.implied.count;
        }
        explanation_free(&explanation);
        spec_free(&spec);
    }
    assert_true(conflicts > 20 && without_product > 10 && implied > 20);
}

static void comparisons_agree_with_products(void **state) {
    (void)state;
    Random random = random_seeded(4, 0);
    size_t agreeing = 0;
    for (int round = 0; round < 500; round++) {
        Spec spec = random_rules(&random);
        size_t split = 1 + random_below(&random, spec.rules.count - 1);
        Formula first = conjunction(&spec, (1u << split) - 1),
                second = conjunction(&spec, ALL_RULES << split);
        Formula differ = formula_binary(&spec.formulas, OP_XOR, first, second);
        Difference difference;
        Error error;
        assert_ok(compare_rules(&spec, split, DEFAULT_LIMITS, &difference, &error), error);
        assert_int_equal(difference.trace.length, shortest(&spec, differ));
        if (difference.trace.length > 0) {
            assert_true(
                formula_holds(&spec, difference.rule < split ? second : first, &difference.trace));
            assert_false(
                formula_holds(&spec, spec.rules.items[difference.rule].formula, &difference.trace));
        }
        agreeing += difference.trace.length == 0;
        free(difference.trace.values);
        spec_free(&spec);
    }
    assert_in_range(agreeing, 10, 400);
}

static Prover tireless_prover(Spec *spec) {
    Prover prover;
    Error error;
    assert_ok(prover_init(&prover, spec, DEFAULT_LIMITS, &error), error);
    prover.steps_left = INT64_MAX;
    return prover;
}

/* A search that is cut short falls back on a product, or else admits that it does not know. */
static void short_searches_are_never_wrong(void **state) {
    (void)state;
    Random random = random_seeded(5, 0);
    size_t unknown = 0;
    for (int round = 0; round < 300; round++) {
        Spec spec = random_rules(&random);
        Prover prover = tireless_prover(&spec);
        prover.steps_per_search = random_below(&random, 60);
        prover.product_limits = round % 2 ? DEFAULT_LIMITS : (Limits){0};
        RuleSet all = rule_range(0, spec.rules.count);
        Trace trace = {0};
        Answer answer = prover_ask(&prover, question_breaking(&prover, 0, &all), &trace, NULL);
        Formula goal =
            formula_binary(&spec.formulas, OP_AND, conjunction(&spec, ALL_RULES - 1),
                           formula_unary(&spec.formulas, OP_NOT, spec.rules.items[0].formula));
        if (answer == ANSWER_UNKNOWN && round % 2 == 0) {
            unknown++;
        } else {
            assert_int_equal(answer, formula_holds(&spec, goal, &trace) ? ANSWER_YES : ANSWER_NO);
            assert_int_equal(trace.length, shortest(&spec, goal));
        }
        free(trace.values);
        free(all.items);
        prover_free(&prover);
        spec_free(&spec);
    }
    assert_true(unknown > 10);
}

static void guesses_are_right_and_seldom_fail(void **state) {
    (void)state;
    Random random = random_seeded(6, 0);
    size_t answerable = 0, guessed = 0;
    for (int round = 0; round < 300; round++) {
        Spec spec = random_rules(&random);
        Prover prover = tireless_prover(&spec);
        RuleSet all = rule_range(0, spec.rules.count);
        Trace trace = {0};
        bool found = prover_guess(&prover, (Question){.assumed = &all}, &(Trace){0}, 20000, &trace);
        assert_int_equal(found, spec_holds(&spec, &trace));
        guessed += found;
        answerable += shortest(&spec, conjunction(&spec, ALL_RULES)) > 0;
        free(trace.values);
        free(all.items);
        prover_free(&prover);
        spec_free(&spec);
    }
    assert_true(answerable > 50 && 10 * guessed >= 9 * answerable);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(explanations_agree_with_products),
        cmocka_unit_test(comparisons_agree_with_products),
        cmocka_unit_test(short_searches_are_never_wrong),
        cmocka_unit_test(guesses_are_right_and_seldom_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
