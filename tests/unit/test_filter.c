/* The streaming filter. */
#include "interpreted.h"
#include "layer_checks.h"
#include "parsing.h"
#include "query_checks.h"
#include "random_spec.h"
#include "soft/filter.h"
#include "testing.h"

#include <math.h>

enum { RED, GREEN, AMBER, COLOURS };

#define LIGHT                          \
    "oneof x { red, green, amber }\n"  \
    "rule red & G(red -> WX !amber)\n" \
    "rule G(green -> WX !red) & G(amber -> WX !green)"

/* With exactly the memory that a generated filter has. */
static Filter new_filter(const Interpreted *it, float stay, float forget) {
    const ltlfc_automaton *automaton = it->automaton;
    size_t letters = stay > 0 ? count_letters(automaton, true) : 1;
    Filter filter = {automaton,
                     stay,
                     forget,
                     letters,
                     allocate(automaton->state_count * letters, sizeof(double)),
                     allocate(automaton->circuit->step.slot_count, sizeof(double)),
                     allocate(automaton->variable_count + 1, sizeof(uint32_t))};
    filter_begin(&filter);
    return filter;
}

static void free_filter(Filter *filter) {
    free(filter->weights);
    free(filter->slots);
    free(filter->letter);
}

static double violation(const Filter *filter) {
    return violated_weight(filter->automaton, filter->weights, filter->letter_count, true);
}

static void it_repeats_the_prefixes(void **state) {
    (void)state;
    static const float STAYS[] = {0, 0.95f, 0.2f};
    Random random = {1};
    for (int i = 0; i < 90; i++) {
        SpecShape shape = {.booleans = i % 4, .oneofs = 1, .values = 3, .rules = 1, .size = 8};
        Spec spec = random_spec(&random, shape);
        spec.vocabulary.variables.items[0].given = i % 5 == 0;
        Interpreted *it = interpret(spec, SEMANTICS_EXACT);
        Asked asked;
        asked_init(&asked, &it->dfa, 1, 40);
        asked.query.stay = STAYS[i % 3];
        asked.query.rounded = true;
        asked_fill(&asked, &it->dfa, i % 2, &random);
        asked_run(&asked, &it->engine, LTLFC_PREFIXES);
        Filter filter = new_filter(it, asked.query.stay, 0);
        for (int32_t t = 0; t < asked.lengths[0]; t++)
            assert_close(filter_advance(&filter, asked.x + t * it->automaton->width),
                         expf(asked.query.result[2 * t + 1]), 1e-5);
        free_filter(&filter);
        arena_free(&asked.arena);
        interpreted_free(it);
    }
}

/* Returns the largest probability of a violation in that time. */
static double show(const Filter *filter, int colour, int steps, float sureness) {
    float probs[COLOURS];
    double worst = 0;
    for (int k = 0; k < COLOURS; k++)
        probs[k] = k == colour ? sureness : (1 - sureness) / 2;
    for (int t = 0; t < steps; t++) {
        filter_advance(filter, probs);
        worst = fmax(worst, violation(filter));
    }
    return worst;
}

/* Returns whether the filter rejects the clip. A faulty one changes the wrong way once. */
static bool rejects_noisy_clip(const Interpreted *it, float stay, bool faulty, Random *random) {
    Filter filter = new_filter(it, stay, 0);
    int colour = RED, wrong_change = faulty ? (int)random_below(random, 9) : -1;
    for (int phase = 0; phase < 10; phase++) {
        for (int t = 0; t < 30; t++) {
            int error = random_uniform(random) < 0.008 ? 1 + (int)random_below(random, 2) : 0;
            show(&filter, (colour + error) % COLOURS, 1, error ? 0.8f : 0.98f);
        }
        colour = (colour + (phase == wrong_change ? 2 : 1)) % COLOURS;
    }
    bool rejected = violation(&filter) > 0.5;
    free_filter(&filter);
    return rejected;
}

static void the_prior_passes_over_misread_frames(void **state) {
    (void)state;
    Interpreted *it = interpret(spec_from(LIGHT), SEMANTICS_EXACT);
    Random random = {2};
    int right = 0, false_alarms_without = 0;
    for (int clip = 0; clip < 200; clip++) {
        right += rejects_noisy_clip(it, 0.95f, clip % 2, &random) == clip % 2;
        false_alarms_without += rejects_noisy_clip(it, 0, false, &random);
    }
    assert_in_range(right, 190, 200);
    assert_in_range(false_alarms_without, 190, 200);
    interpreted_free(it);
}

static void it_forgets_a_violation_and_sees_the_next(void **state) {
    (void)state;
    Interpreted *it = interpret(spec_from(LIGHT), SEMANTICS_EXACT);
    Filter forgetful = new_filter(it, 0.95f, 0.02f), strict = new_filter(it, 0.95f, 0);
    show(&forgetful, RED, 50, 0.99f);
    for (int round = 0; round < 3; round++) {
        assert_true(show(&forgetful, AMBER, 10, 0.99f) > 0.9);
        show(&forgetful, AMBER, 200, 0.99f);
        assert_true(show(&forgetful, RED, 50, 0.99f) < 0.05);
    }
    show(&strict, GREEN, 1, 1);
    show(&strict, RED, 1000, 0.99f);
    assert_close(violation(&strict), 1, 1e-12);
    free_filter(&forgetful);
    free_filter(&strict);

    /* Certain readings leave no other state any weight, so the spec starts over. */
    Filter certain = new_filter(it, 0, 0.5f);
    assert_close(show(&certain, GREEN, 1, 1), 1, 0);
    show(&certain, RED, 3, 1);
    assert_close(violation(&certain), 0.125, 1e-12);
    free_filter(&certain);
    interpreted_free(it);
}

/* In floats, each step's weight would be lost on its way into the sink. */
static void tiny_weights_add_up(void **state) {
    (void)state;
    Interpreted *it = interpret(spec_from("G !a"), SEMANTICS_EXACT);
    Filter filter = new_filter(it, 0, 0);
    float accepted = filter_advance(&filter, (float[]){0.5f});
    assert_close(accepted, 0.5, 0);
    for (int t = 0; t < 1000000; t++)
        accepted = filter_advance(&filter, (float[]){1e-9f});
    assert_close(accepted, 0.5 * exp(-1e-3), 1e-7);
    free_filter(&filter);
    interpreted_free(it);
}

static void a_bad_reading_changes_nothing(void **state) {
    (void)state;
    static const float BAD[][COLOURS] = {{NAN, 1, 0}, {0, 0, 0}, {-1, 1, 1}, {INFINITY, 0, 0}};
    Interpreted *it = interpret(spec_from(LIGHT), SEMANTICS_EXACT);
    Filter filter = new_filter(it, 0.9f, 0.1f);
    double before = show(&filter, RED, 1, 0.8f);
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        assert_true(isnan(filter_advance(&filter, BAD[i])));
    assert_close(violation(&filter), before, 0);
    free_filter(&filter);
    interpreted_free(it);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_repeats_the_prefixes),
        cmocka_unit_test(the_prior_passes_over_misread_frames),
        cmocka_unit_test(it_forgets_a_violation_and_sees_the_next),
        cmocka_unit_test(tiny_weights_add_up),
        cmocka_unit_test(a_bad_reading_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
