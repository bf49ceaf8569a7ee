/* Checking with no automaton, against the direct evaluator. */
#include "check/outcome.h"
#include "check/signals/cells.h"
#include "check/signals/rules.h"
#include "logic/evaluate.h"
#include "parsing.h"
#include "random_timed.h"
#include "testing.h"

#include <string.h>

static RecordedRun record(const Spec *spec, const Trace *trace, size_t length) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    size_t signals = vocabulary->signals.count, variables = vocabulary->variables.count;
    RecordedRun run = run_new(spec);
    Row row = row_new(vocabulary);
    for (size_t step = 0; step < length; step++) {
        if (signals > 0)
            memcpy(row.signals, &trace->signals[step * signals], signals * sizeof(Number));
        memcpy(row.letter, &trace->values[step * variables], variables * sizeof(uint32_t));
        run_add_step(&run, &row);
    }
    row_free(&row);
    return run;
}

static void compare_steps(const Spec *spec, Formula formula, const Trace *trace,
                          const RecordedRun *run) {
    bool *holds = allocate(trace->length, sizeof *holds);
    formula_holds_at_steps(spec, formula, trace, holds);
    TruthPlan plan = truth_plan(spec, formula, OUTLOOK_ENDED);
    StepWord *steps = truth_in_run(&plan, run, run->length);
    size_t compared = formula_node(&spec->formulas, formula).op == OP_MATCHES ? 1 : run->length;
    size_t failures = 0;
    for (size_t step = 0; step < compared; step++) {
        failures += !holds[step];
        if (steps_have(steps, step) != holds[step])
            fail_msg("formula %u differs at step %zu of %zu in\n%s", formula, step, run->length,
                     spec->text);
    }
    assert_int_equal(steps_count(steps, compared, false), failures);
    free(steps);
    free(holds);
    truth_plan_free(&plan);
}

static void every_subformula_agrees_at_every_step(void **state) {
    (void)state;
    static const size_t LENGTHS[] = {1, 2, 5, 17, 63, 64, 65, 128, 200};
    Random random = random_seeded(1, 0);
    for (int round = 0; round < 1500; round++) {
        TimedShape shape = random_timed_shape(&random);
        shape.bound = round % 5 ? shape.bound : 70;
        Spec spec = random_timed_spec(&random, shape);
        Trace trace =
            random_timed_trace(&random, &spec.vocabulary, LENGTHS[round % COUNT_OF(LENGTHS)]);
        RecordedRun run = record(&spec, &trace, trace.length);
        for (Formula formula = 0; formula < spec.formulas.nodes.count; formula++)
            compare_steps(&spec, formula, &trace, &run);
        run_free(&run);
        trace_free(&trace);
        spec_free(&spec);
    }
}

/* Returns how many beginnings of the trace get a final verdict. */
static size_t follow_rule(RunRules *rules, size_t rule, Trace trace) {
    const Spec *spec = rules->spec;
    Verdict settled = VERDICT_SATISFIED_SO_FAR;
    size_t whole = trace.length, lost_at = 0, finals = 0;
    for (trace.length = 1; trace.length <= whole; trace.length++) {
        RecordedRun run = record(spec, &trace, trace.length);
        Verdict verdict = run_rule_verdict(rules, rule, &run);
        bool holds = formula_holds(spec, spec->rules.items[rule].formula, &trace);
        if (holds != (verdict <= VERDICT_SATISFIED_SO_FAR) ||
            (verdict_is_final(settled) && verdict != settled))
            fail_msg("rule %zu, after %zu steps, in\n%s", rule, trace.length, spec->text);
        lost_at = lost_at == 0 && verdict == VERDICT_VIOLATED ? trace.length : lost_at;
        assert_int_equal(run_rule_lost_at(rules, rule, &run), lost_at);
        settled = verdict;
        finals += verdict_is_final(verdict);
        run_free(&run);
    }
    return finals;
}

static void no_final_verdict_on_an_open_run_is_withdrawn(void **state) {
    (void)state;
    Random random = random_seeded(2, 0);
    size_t finals = 0;
    for (int round = 0; round < 1000; round++) {
        Spec spec = random_timed_spec(&random, random_timed_shape(&random));
        Trace trace = random_timed_trace(&random, &spec.vocabulary, 16);
        RunRules rules = run_rules_new(&spec, true);
        finals += follow_rule(&rules, 0, trace);
        run_rules_free(&rules);
        trace_free(&trace);
        spec_free(&spec);
    }
    assert_true(finals > 5000);
}

static void times_and_rows_come_back_as_they_went(void **state) {
    (void)state;
    Spec spec = spec_from("time t in ns\noneof x { 0..299 }\nrule G(x = 1 -> F[0..5ns] x = 2)");
    Spool spool = spool_new(&spec.vocabulary);
    Row row = row_new(&spec.vocabulary);
    Timeline times = {0};
    enum { ROWS = 40000 };
    for (size_t step = 0; step < ROWS; step++) {
        row.line = step + 2;
        row.signals[0].integer = step < 100 ? INT64_MIN + 1 + (int64_t)step : (int64_t)step << 33;
        row.letter[0] = step % 300;
        spool_add(&spool, &row);
        timeline_add(&times, row.signals[0].integer);
    }
    for (size_t step = ROWS - 1, i = 0; i < 300; i++, step = (step + 7919) % ROWS) {
        spool_read(&spool, step, &row);
        assert_int_equal(row.line, step + 2);
        assert_int_equal(row.letter[0], step % 300);
        assert_int_equal(row.signals[0].integer, timeline_at(&times, step));
    }
    assert_int_equal(timeline_at(&times, 99), INT64_MIN + 100);
    Error error;
    assert_ok(spool_check(&spool, &error), error);
    timeline_free(&times);
    row_free(&row);
    spool_free(&spool);
    spec_free(&spec);
}

static void plain_decimals_round_as_strtod_does(void **state) {
    (void)state;
    Spec spec = spec_from("double x\nrule G(x > 0)");
    CellReader reader = {.vocabulary = &spec.vocabulary, .path = "cells"};
    Random random = random_seeded(3, 0);
    for (int round = 0; round < 50000; round++) {
        char text[64];
        double size = pow(10, (double)random_below(&random, 14));
        snprintf(text, sizeof text, "%.*f", (int)random_below(&random, 14),
                 random_normal(&random) * size);
        Number value;
        Error error;
        assert_ok(cell_to_signal(&reader, 0, text, 1, &value, &error), error);
        if (value.real != strtod(text, NULL))
            fail_msg("%s is read as %.17g", text, value.real);
    }
    spec_free(&spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_subformula_agrees_at_every_step),
        cmocka_unit_test(no_final_verdict_on_an_open_run_is_withdrawn),
        cmocka_unit_test(times_and_rows_come_back_as_they_went),
        cmocka_unit_test(plain_decimals_round_as_strtod_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
