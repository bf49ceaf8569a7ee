/* ltlfc check SPEC LOG. */
#include "check/report.h"
#include "check/signals/cases.h"
#include "check/signals/failures.h"
#include "check/warnings.h"
#include "cli/check_run.h"
#include "emit/template.h"

typedef struct {
    Judge *judge;
    Tally tally;
    WorstCases worst;
    HtmlCases html_cases;
    CheckOutput out;

    /* For a spec that is no Declare model. The table is used if the log turns out to be one run. */
    RunRules rules;
    CaseRuns case_runs;
    RunTable table;

    bool stopped; /* by a case that could not be judged, and this says why */
    Error *error;
} LogCheck;

/* A spec's automata wait for the first case, since a single run needs none. */
static void take_case(void *context, const Case *c) {
    LogCheck *check = context;
    const Tally *tally = &check->tally;
    bool is_spec = tally->failures != NULL;
    if (is_spec && tally->case_count == 0 && !check->stopped)
        check->stopped = !judge_translate(check->judge, check->error);
    if (check->stopped)
        return;
    Outcome *outcomes = judge_case(check->judge, c, tally->open);
    check->stopped = is_spec && !case_runs_judge(&check->case_runs, c, outcomes, check->error);
    CaseResult result = tally_add(&check->tally, c, outcomes);
    worst_cases_add(&check->worst, tally, &result);
    check_output_add_case(&check->out, &result);
    if (check->out.html.stream)
        html_cases_add(&check->html_cases, tally, &result);
}

static bool read_model_log(LogCheck *check, Encoder *encoder, Error *error) {
    return judge_translate(check->judge, error) &&
           log_read(&check->out.options->log, &encoder->needs, take_case, check, error);
}

static bool read_spec_log(LogCheck *check, const Spec *spec, Encoder *encoder, Error *error) {
    const LogOptions *log = &check->out.options->log;
    check->rules = run_rules_new(spec, check->tally.open);
    check->tally.failures = &check->rules;
    check->case_runs = case_runs_new(check->judge, encoder, &check->rules, log);
    check->table = run_table_new(spec, encoder, log);
    CsvReader one_run = run_table_reader(&check->table);
    encoder->needs.one_run = &one_run;
    bool ok = log_read(log, &encoder->needs, take_case, check, error) && !check->stopped;
    encoder->needs.one_run = NULL;
    if (!ok || encoder->needs.is_one_run)
        return ok;
    run_warn_of_clock(&check->case_runs.run, log->path, log->warnings);
    return cells_finish(&check->case_runs.cells, log->warnings, error);
}

static void write_page(LogCheck *check, const char *spec_path) {
    Text style = {0}, cases = {0};
    template_fill(&style, "check/style.css", NULL);
    template_fill(&cases, "check/cases.html", NULL);
    HtmlPage page = {spec_path, check->out.options->log.path, style.bytes, cases.bytes};
    report_html(check->out.html.stream, &check->tally, &check->html_cases, page);
    text_free(&style);
    text_free(&cases);
}

static bool print_text(LogCheck *check, Error *error) {
    CheckOutput *out = &check->out;
    report_text_table(&out->text, &check->tally);
    if (check->tally.failures && check->tally.spec->vocabulary.signals.count > 0)
        failures_print(&out->text, check->tally.failures);
    bool ok = check_output_print_listed(out, error);
    if (!out->listed)
        report_text_worst(&out->text, &check->tally, &check->worst);
    text_add(&out->text, out->listed || check->worst.count > 0 ? "\n" : "");
    report_text_summary(&out->text, &check->tally);
    check_output_flush(out, stdout);
    return ok;
}

/* `declare` is NULL for a spec that is no Declare model. */
static bool give_result(LogCheck *check, const char *spec_path, const Encoder *encoder,
                        const Model *declare, Error *error) {
    const CheckOptions *options = check->out.options;
    if (check->out.html.stream)
        write_page(check, spec_path);
    if (!check_output_commit(&check->out, error))
        return false;
    warn_of_mismatches(encoder, declare, options->log.path, stderr);
    if (declare && !declare->dialect_is_known)
        warn_of_reversed_precedence(&check->tally, declare, stderr);
    return options->json ? check_output_print_json(&check->out, error) : print_text(check, error);
}

static void release(LogCheck *check) {
    run_rules_free(&check->rules);
    case_runs_free(&check->case_runs);
    run_table_free(&check->table);
    check_output_free(&check->out);
    html_cases_free(&check->html_cases);
    worst_cases_free(&check->worst);
    free(check->tally.rules);
    judge_free(check->judge);
}

static bool parse_spec(Input *input, Model *model, Encoder *encoder, Error *error) {
    bool is_model = input->language == LANGUAGE_DECL;
    if (!(is_model ? parse_model(&input->source, model, error)
                   : input_parse(input, WORLD_OPEN, error)))
        return false;
    if (is_model)
        encoder_for_model(encoder, model, &input->spec);
    else
        encoder_for_spec(encoder, &input->spec);
    return true;
}

bool check_log(Input *input, const CheckOptions *options, bool *violated, Error *error) {
    Model model = {0};
    Encoder encoder = {0};
    LogCheck check = {.out = {.options = options, .tally = &check.tally}, .error = error};
    const Model *declare = input->language == LANGUAGE_DECL ? &model : NULL;
    bool ok = parse_spec(input, &model, &encoder, error);
    if (ok) {
        check.judge = judge_new(&input->spec, declare, &encoder, input->limits);
        check.tally = tally_empty(&input->spec, &encoder, check.judge, options->open);
        ok = check_output_open(&check.out, input->source.path, error) &&
             (declare ? read_model_log(&check, &encoder, error)
                      : read_spec_log(&check, &input->spec, &encoder, error));
    }
    if (ok && encoder.needs.is_one_run)
        ok = check_run(&check.table, &check.rules, check.judge, &check.tally, &check.out, error);
    else if (ok)
        ok = give_result(&check, input->source.path, &encoder, declare, error);
    *violated = check.tally.cases[VERDICT_VIOLATED] > 0;
    release(&check);
    encoder_free(&encoder);
    declare_model_free(&model);
    return ok;
}
