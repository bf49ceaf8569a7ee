#include "check/signals/rules.h"

RunRules run_rules_new(const Spec *spec, bool open) {
    RunRules rules = {spec, open, .rules = allocate(spec->rules.count, sizeof(RunRule))};
    for (size_t i = 0; i < spec->rules.count; i++)
        rules.rules[i].is_invariant =
            formula_node(&spec->formulas, spec->rules.items[i].formula).op == OP_ALWAYS;
    return rules;
}

void run_rules_free(RunRules *rules) {
    for (size_t i = 0; rules->rules && i < rules->spec->rules.count; i++) {
        RunRule *rule = &rules->rules[i];
        for (Outlook outlook = 0; outlook < OUTLOOK_COUNT; outlook++)
            truth_plan_free(&rule->plans[outlook]);
        truth_plan_free(&rule->body);
        free(rule->first_failures.items);
        free(rule->inputs.items);
    }
    free(rules->rules);
    arena_free(&rules->arena);
    *rules = (RunRules){0};
}

static bool holds(RunRules *rules, size_t rule, Outlook outlook, const RecordedRun *run,
                  size_t length) {
    TruthPlan *plan = &rules->rules[rule].plans[outlook];
    if (!plan->spec)
        *plan = truth_plan(rules->spec, rules->spec->rules.items[rule].formula, outlook);
    StepWord *steps = truth_in_run(plan, run, length);
    bool at_first = steps_have(steps, 0);
    free(steps);
    return at_first;
}

Verdict run_rule_verdict(RunRules *rules, size_t rule, const RecordedRun *run) {
    if (holds(rules, rule, OUTLOOK_ENDED, run, run->length))
        return !rules->open || holds(rules, rule, OUTLOOK_SURE, run, run->length)
                   ? VERDICT_SATISFIED
                   : VERDICT_SATISFIED_SO_FAR;
    return rules->open && holds(rules, rule, OUTLOOK_POSSIBLE, run, run->length)
               ? VERDICT_VIOLATED_SO_FAR
               : VERDICT_VIOLATED;
}

size_t run_rule_lost_at(RunRules *rules, size_t rule, const RecordedRun *run) {
    if (holds(rules, rule, OUTLOOK_POSSIBLE, run, run->length))
        return 0;
    size_t possible = 0, lost = run->length;
    while (lost - possible > 1) {
        size_t middle = possible + (lost - possible) / 2;
        *(holds(rules, rule, OUTLOOK_POSSIBLE, run, middle) ? &possible : &lost) = middle;
    }
    return lost;
}

StepWord *run_rule_passes(RunRules *rules, size_t rule, const RecordedRun *run) {
    const Spec *spec = rules->spec;
    TruthPlan *body = &rules->rules[rule].body;
    if (!body->spec)
        *body =
            truth_plan(spec, formula_node(&spec->formulas, spec->rules.items[rule].formula).left,
                       rules->open ? OUTLOOK_POSSIBLE : OUTLOOK_ENDED);
    return truth_in_run(body, run, run->length);
}

static void keep_failure(RunRules *rules, size_t number, size_t step, RowSource rows) {
    RunRule *rule = &rules->rules[number];
    const Vocabulary *vocabulary = &rules->spec->vocabulary;
    if (rule->first_failures.count == 0)
        rule->inputs = run_inputs_of(rules->spec, rules->spec->rules.items[number].formula);
    Row now = row_new(vocabulary), earlier = row_new(vocabulary);
    rows.read(rows.context, step > 0 ? step - 1 : 0, &earlier);
    rows.read(rows.context, step, &now);
    Failure failure = {
        .case_name = rows.case_name ? arena_format(&rules->arena, "%s", rows.case_name) : NULL,
        .step = step + 1,
        .line = now.line,
        .time = vocabulary->has_clock ? now.signals[vocabulary->clock].integer : 0,
        .readings = arena_allocate(&rules->arena, rule->inputs.count, sizeof(Reading)),
    };
    for (size_t i = 0; i < rule->inputs.count; i++)
        failure.readings[i] = (Reading){run_input_value(rule->inputs.items[i], &now),
                                        run_input_value(rule->inputs.items[i], &earlier)};
    VEC_PUSH(rule->first_failures, failure);
    row_free(&now);
    row_free(&earlier);
}

size_t run_rule_note_failures(RunRules *rules, size_t number, const RecordedRun *run,
                              RowSource rows) {
    RunRule *rule = &rules->rules[number];
    StepWord *passes = run_rule_passes(rules, number, run);
    size_t count = steps_count(passes, run->length, false);
    rule->failure_count += count;
    for (size_t i = 0, step = 0; i < count && rule->first_failures.count < FAILURES_SHOWN; i++) {
        step = steps_find(passes, run->length, step, false);
        keep_failure(rules, number, step++, rows);
    }
    size_t first = count ? steps_find(passes, run->length, 0, false) + 1 : 0;
    free(passes);
    return first;
}
