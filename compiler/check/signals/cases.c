#include "check/signals/cases.h"

CaseRuns case_runs_new(Judge *judge, Encoder *encoder, RunRules *rules, const LogOptions *options) {
    const Vocabulary *vocabulary = &rules->spec->vocabulary;
    CaseRuns runs = {judge,
                     encoder,
                     rules,
                     allocate(vocabulary->signals.count, sizeof(uint32_t)),
                     .cells = {vocabulary, options->path, options->time_format},
                     .run = run_new(rules->spec),
                     .row = row_new(vocabulary)};
    LogNeeds *needs = &encoder->needs;
    for (uint32_t i = 0; i < vocabulary->signals.count; i++) {
        bool is_clock = run_input_is_clock(vocabulary, (RunInput){true, i});
        const char *name = is_clock && options->time_column ? options->time_column
                                                            : vocabulary->signals.items[i].name;
        runs.attributes[i] = names_intern(&needs->attributes, name);
        if (runs.attributes[i] == needs->uses.count)
            VEC_PUSH(needs->uses, (AttributeUse){0});
        needs->uses.items[runs.attributes[i]].is_signal = true;
        needs->uses.items[runs.attributes[i]].is_clock |= is_clock;
    }
    return runs;
}

/* The clock is the attribute of its name or, failing that, the event's time. */
static bool read_step(const CaseRuns *runs, CellReader *cells, size_t step, Row *row,
                      Error *error) {
    const Event *event = &runs->c->events[step];
    row->line = event->line;
    encode_event(runs->encoder, runs->c, event, row->letter);
    for (uint32_t i = 0; i < cells->vocabulary->signals.count; i++) {
        const Value *value = case_value(runs->c, event, runs->attributes[i]);
        bool is_time = run_input_is_clock(cells->vocabulary, (RunInput){true, i}) &&
                       event->time != NO_TIME && (!value || isnan(value->number));
        if (!(is_time ? moment_to_clock(cells, event->time, row->line, &row->signals[i], error)
                      : cell_to_signal(cells, i, value ? value->text : NULL, row->line,
                                       &row->signals[i], error)))
            return false;
    }
    return true;
}

/* It was read before, so it has no fault, and counts in no warning again. */
static void read_again(void *context, size_t step, Row *row) {
    const CaseRuns *runs = context;
    CellReader cells = runs->cells;
    Error error;
    read_step(runs, &cells, step, row, &error);
}

static bool record(CaseRuns *runs, Error *error) {
    for (size_t step = runs->run.length; step < runs->c->length; step++) {
        if (!read_step(runs, &runs->cells, step, &runs->row, error))
            return false;
        run_add_step(&runs->run, &runs->row);
    }
    return true;
}

/* Failures settle an invariant's verdict, unless it has none and the run is open. */
static Outcome judge_run_blaming(const Judge *judge, RunRules *rules, size_t rule,
                                 const RecordedRun *run, RowSource rows, size_t *first_failure) {
    bool is_invariant = rules->rules[rule].is_invariant;
    *first_failure = is_invariant ? run_rule_note_failures(rules, rule, run, rows) : 0;
    Outcome outcome = {.verdict = *first_failure ? VERDICT_VIOLATED
                                  : is_invariant && !rules->open
                                      ? VERDICT_SATISFIED
                                      : run_rule_verdict(rules, rule, run)};
    Activations activations = judge_activations(judge, rule);
    for (uint32_t i = 0; i < activations.count; i++) {
        TruthPlan plan = truth_plan(rules->spec, activations.formulas[i], OUTLOOK_ENDED);
        StepWord *steps = truth_in_run(&plan, run, run->length);
        outcome.activations += (uint32_t)steps_count(steps, run->length, true);
        free(steps);
        truth_plan_free(&plan);
    }
    return outcome;
}

Outcome judge_run(const Judge *judge, RunRules *rules, size_t rule, const RecordedRun *run,
                  RowSource rows) {
    size_t first_failure;
    return judge_run_blaming(judge, rules, rule, run, rows, &first_failure);
}

bool case_runs_judge(CaseRuns *runs, const Case *c, Outcome *outcomes, Error *error) {
    RunRules *rules = runs->rules;
    runs->c = c;
    run_clear(&runs->run);
    for (size_t rule = 0; c->length > 0 && rule < rules->spec->rules.count; rule++) {
        Outcome *outcome = &outcomes[rule];
        bool is_direct = !judge_has_automaton(runs->judge, rule);
        bool is_invariant = rules->rules[rule].is_invariant;
        if (!is_direct && !(is_invariant && outcome->verdict == VERDICT_VIOLATED))
            continue;
        if (!record(runs, error))
            return false;
        RowSource rows = {read_again, runs, c->name};
        if (!is_direct) {
            run_rule_note_failures(rules, rule, &runs->run, rows);
            continue;
        }
        size_t first_failure;
        *outcome = judge_run_blaming(runs->judge, rules, rule, &runs->run, rows, &first_failure);
        judge_blame(runs->judge, rule, (uint32_t)first_failure);
        if (outcome->verdict == VERDICT_VIOLATED)
            outcome->lost_at = (uint32_t)run_rule_lost_at(rules, rule, &runs->run);
    }
    return true;
}

void case_runs_free(CaseRuns *runs) {
    free(runs->attributes);
    run_free(&runs->run);
    row_free(&runs->row);
}
