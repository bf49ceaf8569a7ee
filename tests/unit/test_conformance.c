/* The judge, which leaps over events, remembers cases and indexes targets, against twins that do
 * none of that: the formula evaluator, and a loop over every pair of events. */
#include "testing.h"

#include "base/timestamp.h"
#include "check/judge.h"
#include "check/pairing.h"
#include "logic/evaluate.h"
#include "parsing.h"
#include "random_spec.h"
#include "syntax/decl.h"

#include <string.h>
#include <time.h>

enum { LONGEST_CASE = 150, SECOND = 1000000 };

static const char *const TEXTS[] = {"0", "1", "1.0", "2", "red", "01", "2024-01-01", "1.1.2024"};

/* Over the first few activities and one more, and one or two attributes. */
typedef struct {
    Case c;
    Event events[LONGEST_CASE];
    Datum data[2 * LONGEST_CASE];
    Value values[COUNT_OF(TEXTS)];
} RandomCase;

static void draw_case(Random *random, RandomCase *drawn, uint32_t activities, uint32_t attributes) {
    uint32_t length = 1 + random_below(random, random_below(random, 8) ? 6 : LONGEST_CASE);
    bool in_order = random_below(random, 3), sparse = length > 6 && random_below(random, 2);
    drawn->c = (Case){"drawn", length, drawn->events, drawn->data, drawn->values, in_order};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        drawn->values[i] = value_of(TEXTS[i]);
    int64_t time = 0;
    for (uint32_t i = 0; i < length; i++) {
        time += ((int64_t)random_below(random, 3) - !in_order) * SECOND;
        bool other = sparse && random_below(random, 20);
        Event *event = &drawn->events[i];
        *event = (Event){.time = time,
                         .activity = other ? activities : random_below(random, activities + 1),
                         .first_datum = 2 * i};
        for (uint32_t attribute = 0; attribute < attributes; attribute++)
            if (random_below(random, 5))
                drawn->data[2 * i + event->datum_count++] =
                    (Datum){attribute, random_below(random, COUNT_OF(TEXTS))};
    }
}

static Trace encode_case(Encoder *encoder, const Case *c) {
    size_t width = encoder->vocabulary->variables.count;
    Trace trace = {.length = c->length, .values = allocate(c->length * width, sizeof(uint32_t))};
    for (uint32_t i = 0; i < c->length; i++)
        encode_event(encoder, c, &c->events[i], &trace.values[i * width]);
    return trace;
}

static Outcome run_plainly(const Dfa *dfa, const Trace *trace) {
    Outcome outcome = {0};
    for (uint32_t i = 0, state = 0; i < trace->length && !outcome.lost_at; i++) {
        state = dfa_step(dfa, state, &trace->values[i * dfa->vocabulary->variables.count]);
        outcome.verdict = dfa_verdict(dfa, state);
        outcome.lost_at = outcome.verdict == VERDICT_VIOLATED ? i + 1 : 0;
    }
    return outcome;
}

static void random_specs_agree_with_the_evaluator(void **state) {
    (void)state;
    Random random = {1};
    Error error;
    for (int round = 0; round < 150; round++) {
        Spec spec = random_spec(&random, random_shape(&random));
        Encoder encoder;
        encoder_for_spec(&encoder, &spec);
        Judge *judge = judge_new(&spec, NULL, &encoder, DEFAULT_LIMITS);
        assert_ok(judge_translate(judge, &error), error);
        Dfa first;
        assert_ok(translate_rules(&spec, spec.rules.items, 1, DEFAULT_LIMITS, &first, &error),
                  error);
        for (int i = 0; i < 40; i++) {
            RandomCase drawn;
            draw_case(&random, &drawn, (uint32_t)encoder.activity_count, 1);
            Trace trace = encode_case(&encoder, &drawn.c);
            const Outcome *outcomes = judge_case(judge, &drawn.c, false);
            for (size_t rule = 0; rule < spec.rules.count; rule++)
                assert_int_equal(outcomes[rule].verdict == VERDICT_SATISFIED,
                                 formula_holds(&spec, spec.rules.items[rule].formula, &trace));
            Outcome open = *judge_case(judge, &drawn.c, true), plain = run_plainly(&first, &trace);
            assert_int_equal(open.verdict, plain.verdict);
            assert_int_equal(open.lost_at, plain.lost_at);
            free(trace.values);
        }
        dfa_free(&first);
        judge_free(judge);
        encoder_free(&encoder);
        spec_free(&spec);
    }
}

/* Every template that has activations and takes these fields. */
static Model model_of(const char *arguments, const char *fields, DeclareDialect dialect) {
    Text text = {0};
    text_add(&text, "activity a\nactivity b\nInit[a] |A.x is 1 or A.y is 1\n");
    for (const DeclareTemplate *each = DECLARE_TEMPLATES; each->name; each++)
        if (each->activation != ACTIVATED_NEVER &&
            (each->activation != ACTIVATED_BY_BOTH || !*fields))
            text_format(&text, "%s[%s] %s\n", each->name, arguments, fields);
    Source source = source_from(text.bytes);
    source.dialect = dialect;
    Model model = {0};
    Error error;
    assert_ok(parse_model(&source, &model, &error), error);
    text_free(&text);
    return model;
}

static void direct_evaluation_agrees_with_the_automata(void **state) {
    (void)state;
    static const char *const ARGUMENTS[] = {"a, b", "a, a"};
    static const char *const FIELDS[] = {"", "|A.x > 0 |T.y in (1, red) or not T.x is not 2"};
    Random random = {2};
    Error error;
    Pairing pairing = {0};
    for (size_t form = 0; form < 6; form++) {
        Model model = model_of(ARGUMENTS[form >= 2], FIELDS[form % 2],
                               form < 4 ? DIALECT_STANDARD : DIALECT_ALLOY);
        Spec spec = {0};
        Encoder encoder;
        encoder_for_model(&encoder, &model, &spec);
        Judge *judge = judge_new(&spec, &model, &encoder, DEFAULT_LIMITS);
        assert_ok(judge_translate(judge, &error), error);
        for (int i = 0; i < 600; i++) {
            RandomCase drawn;
            draw_case(&random, &drawn, 2, 2);
            const Outcome *outcomes = judge_case(judge, &drawn.c, true);
            for (size_t rule = 1; rule < spec.rules.count; rule++) {
                Outcome direct = pairing_judge(&pairing, &model.constraints.items[rule], &drawn.c);
                assert_int_equal(direct.verdict >= VERDICT_VIOLATED_SO_FAR,
                                 outcomes[rule].verdict >= VERDICT_VIOLATED_SO_FAR);
                assert_int_equal(direct.activations, outcomes[rule].activations);
                if (form < 2) /* with equal arguments an automaton can tell sooner */
                    assert_int_equal(direct.lost_at, outcomes[rule].lost_at);
            }
        }
        judge_free(judge);
        encoder_free(&encoder);
        spec_free(&spec);
        declare_model_free(&model);
    }
    pairing_free(&pairing);
}

static bool activates(const Constraint *constraint, const Case *c, uint32_t i) {
    bool by_b = constraint->kind.template->activation == ACTIVATED_BY_B;
    return c->events[i].activity == constraint->activities[by_b] &&
           condition_holds(constraint->conditions[ROLE_ACTIVATION], c, i, i);
}

static bool in_scope(const Constraint *constraint, const Case *c, uint32_t i, uint32_t j) {
    const DeclareTemplate *template = constraint->kind.template;
    bool ahead = template->activation == ACTIVATED_BY_A;
    if (template->scope == SCOPE_TRACE)
        return true;
    if (template->scope == SCOPE_CHAIN)
        return ahead ? j == i + 1 : i == j + 1;
    if (template->scope == SCOPE_ONWARD)
        return ahead ? j >= i : j <= i;
    for (uint32_t between = ahead ? i + 1 : j; between < (ahead ? j : i); between++)
        if (activates(constraint, c, between))
            return false;
    return ahead ? j > i : j <= i;
}

static bool holds_pair_by_pair(const Constraint *constraint, const Case *c) {
    bool by_b = constraint->kind.template->activation == ACTIVATED_BY_B;
    const Window *window = constraint->window;
    for (uint32_t i = 0; i < c->length; i++) {
        if (!activates(constraint, c, i))
            continue;
        bool found = false;
        for (uint32_t j = 0; j < c->length && !found; j++) {
            int64_t apart = llabs(c->events[i].time - c->events[j].time);
            found = c->events[j].activity == constraint->activities[!by_b] &&
                    in_scope(constraint, c, i, j) &&
                    (!window || (window->least <= apart && apart <= window->most)) &&
                    condition_holds(constraint->conditions[ROLE_TARGET], c, i, j);
        }
        if (found == constraint->kind.template->forbids)
            return false;
    }
    return true;
}

static void indexed_search_agrees_with_trying_every_pair(void **state) {
    (void)state;
    static const char *const FIELDS[] = {
        "| | |1,2,s",
        "| | |0,0,s",
        "|A.y is not red |same x",
        "| |same x and T.y = A.x and A.y < 2 and T.x is not red |0,40,s",
        "| |different y |2,9,s",
        "| |not same x",
        "| |same x or A.y < T.y",
        "| |(same x and T.x = T.y) and A.x = A.y",
    };
    Random random = {3};
    Pairing pairing = {0};
    for (size_t form = 0; form < 2 * COUNT_OF(FIELDS); form++) {
        Model model = model_of(form % 2 ? "a, a" : "a, b", FIELDS[form / 2], DIALECT_STANDARD);
        for (int i = 0; i < 300; i++) {
            RandomCase drawn;
            draw_case(&random, &drawn, 2, 2);
            for (size_t rule = 1; rule < model.constraints.count; rule++) {
                const Constraint *constraint = &model.constraints.items[rule];
                Outcome outcome = pairing_judge(&pairing, constraint, &drawn.c);
                assert_int_equal(outcome.verdict == VERDICT_SATISFIED_SO_FAR,
                                 holds_pair_by_pair(constraint, &drawn.c));
                /* What is lost stays lost, however soon after that the case ends. */
                Case prefix = drawn.c;
                prefix.length =
                    outcome.lost_at + random_below(&random, prefix.length - outcome.lost_at + 1);
                assert_true(!outcome.lost_at || !holds_pair_by_pair(constraint, &prefix));
            }
        }
        declare_model_free(&model);
    }
    pairing_free(&pairing);
}

/* Values and times so varied that most candidates do not suit, and the trees have to be searched.
 */
static void vary_case(Random *random, RandomCase *drawn, Value *values, uint32_t value_count) {
    drawn->c = (Case){"varied", LONGEST_CASE, drawn->events, drawn->data, values, false};
    uint32_t spread = 1 + random_below(random, value_count);
    for (uint32_t i = 0; i < LONGEST_CASE; i++) {
        Event *event = &drawn->events[i];
        *event = (Event){.time = (int64_t)random_below(random, 200) * SECOND,
                         .activity = random_below(random, 4) > 0,
                         .first_datum = 2 * i};
        for (uint32_t attribute = 0; attribute < 2; attribute++)
            if (random_below(random, 12))
                drawn->data[2 * i + event->datum_count++] =
                    (Datum){attribute, random_below(random, spread)};
    }
}

static uint32_t nearest_by_scanning(const Constraint *constraint, const Case *c, uint32_t i,
                                    bool ahead) {
    const Window *window = constraint->window;
    for (uint32_t j = i; j < c->length; j = ahead ? j + 1 : j - 1) {
        int64_t apart = llabs(c->events[i].time - c->events[j].time);
        if (c->events[j].activity == 1 &&
            (!window || (window->least <= apart && apart <= window->most)) &&
            condition_holds(constraint->conditions[ROLE_TARGET], c, i, j))
            return j;
    }
    return NOWHERE;
}

static void trees_find_the_nearest_target(void **state) {
    (void)state;
    static const char *const FIELDS[] = {
        "| |different x",
        "| |T.x < A.x",
        "| | |3,5,s",
        "| |same y and A.x <= T.x",
        "| |not T.x >= A.y |0,20,s",
        "| |same x or (T.y in (1, red) and not T.x is 2) or T.y > A.x and A.y is 3",
        "| |T.x > A.x and T.x < A.y and not same y",
        "| |same x or same y or same x or same y or same x or same y or same x or same y or T.x is 9",
    };
    Arena arena = {0};
    Value values[40];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = value_of(i < COUNT_OF(TEXTS) ? TEXTS[i] : arena_format(&arena, "%zu", i - 5));
    Random random = {5};
    Targets targets = {0};
    for (size_t form = 0; form < COUNT_OF(FIELDS); form++) {
        Model model = model_of("a, b", FIELDS[form], DIALECT_STANDARD);
        const Constraint *constraint = &model.constraints.items[1];
        for (int round = 0; round < 60; round++) {
            RandomCase drawn;
            vary_case(&random, &drawn, values, COUNT_OF(values));
            bool ahead = round % 2;
            targets_gather(&targets, constraint, 1, &drawn.c);
            targets_begin(&targets, ahead);
            for (uint32_t n = 0; n < LONGEST_CASE; n++) {
                uint32_t i = ahead ? LONGEST_CASE - 1 - n : n;
                assert_int_equal(
                    targets_find(&targets, i, ahead ? i : 0, ahead ? LONGEST_CASE - 1 : i),
                    nearest_by_scanning(constraint, &drawn.c, i, ahead));
            }
        }
        declare_model_free(&model);
    }
    targets_free(&targets);
    arena_free(&arena);
}

/* Forked automata blame a template in a formula on the event that pairing blames it on. */
static void formulas_and_models_blame_the_same_event(void **state) {
    (void)state;
    Random random = {6};
    Error error;
    Model model = model_of("a, b", "", DIALECT_STANDARD);
    Spec spec = {0};
    Encoder encoder;
    encoder_for_model(&encoder, &model, &spec);
    Judge *of_model = judge_new(&spec, &model, &encoder, DEFAULT_LIMITS);
    assert_ok(judge_translate(of_model, &error), error);
    Judge *of_formulas = judge_new(&spec, NULL, &encoder, DEFAULT_LIMITS);
    assert_ok(judge_translate(of_formulas, &error), error);
    for (int i = 0; i < 500; i++) {
        RandomCase drawn;
        draw_case(&random, &drawn, 2, 0);
        judge_case(of_model, &drawn.c, false);
        const Outcome *outcomes = judge_case(of_formulas, &drawn.c, false);
        for (size_t rule = 1; rule < spec.rules.count; rule++) {
            if (outcomes[rule].verdict != VERDICT_VIOLATED)
                continue;
            uint32_t paired = judge_cause(of_model, &drawn.c, rule).activation;
            uint32_t forked = judge_cause(of_formulas, &drawn.c, rule).activation;
            const Constraint *constraint = &model.constraints.items[rule];
            assert_int_not_equal(forked, 0);
            /* Where both directions fail at one event, either activation is to blame. */
            if (constraint->kind.template->activation != ACTIVATED_BY_BOTH ||
                !outcomes[rule].lost_at)
                assert_int_equal(paired, forked);
        }
    }
    judge_free(of_model);
    judge_free(of_formulas);
    encoder_free(&encoder);
    spec_free(&spec);
    declare_model_free(&model);
}

static void timestamps_agree_with_the_c_library(void **state) {
    (void)state;
    Random random = {4};
    for (int i = 0; i < 2000; i++) {
        time_t seconds = (time_t)(random_bits(&random) % 20000000000) - 10000000000;
        struct tm when;
        char text[64];
        strftime(text, sizeof text, i % 2 ? "%Y-%m-%dT%H:%M:%S.25-01:30" : "%d.%m.%Y %I:%M:%S %p",
                 gmtime_r(&seconds, &when));
        int64_t time;
        assert_true(parse_timestamp(text, NULL, &time));
        assert_int_equal(time, i % 2 ? (seconds + 5400) * SECOND + 250000 : seconds * SECOND);
    }
    static const char *const BAD[] = {
        "2023-02-29",           "2024-13-01",  "01/02/2024", "2024-01-01 25:00",
        "2024-01-01 10:00 IST", "2024-01-01T", "10:00",      ""};
    int64_t time;
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        assert_false(parse_timestamp(BAD[i], NULL, &time));
    assert_true(parse_timestamp("86400.5", "%s", &time));
    assert_int_equal(time, 86400500000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_specs_agree_with_the_evaluator),
        cmocka_unit_test(direct_evaluation_agrees_with_the_automata),
        cmocka_unit_test(indexed_search_agrees_with_trying_every_pair),
        cmocka_unit_test(trees_find_the_nearest_target),
        cmocka_unit_test(formulas_and_models_blame_the_same_event),
        cmocka_unit_test(timestamps_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
