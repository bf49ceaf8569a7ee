/* ltlfc check SPEC LOG. Nothing is printed, and no file appears, until the whole log is read. */
#include "base/output.h"
#include "check/report.h"
#include "check/signals/cases.h"
#include "check/signals/failures.h"
#include "check/signals/report.h"
#include "check/warnings.h"
#include "cli/check.h"
#include "emit/template.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const CheckOptions *options;
    Judge *judge;
    Tally tally;
    WorstCases worst;
    HtmlCases html_cases;
    FILE *listed; /* the cases for --cases, which may be more than memory holds */
    Output csv, html;
    Text text;

    /* For a spec that is no Declare model. The table is used if the log turns out to be one run. */
    RunRules rules;
    CaseRuns case_runs;
    RunTable table;
    Outcome *run_outcomes;

    bool stopped; /* by a case that could not be judged, and this says why */
    Error *error;
} Run;

static void write_text(Run *run, FILE *stream) {
    fputs(text_string(&run->text), stream);
    text_clear(&run->text);
}

static void add_to_tables(Run *run, const CaseResult *result) {
    if (run->listed) {
        if (run->options->json && run->tally.case_count > 1)
            text_add(&run->text, ", ");
        (run->options->json ? report_json_case : report_text_case)(&run->text, &run->tally, result);
        write_text(run, run->listed);
    }
    if (run->csv.stream) {
        report_csv_case(&run->text, &run->tally, result);
        write_text(run, run->csv.stream);
    }
}

/* A spec's automata wait for the first case, since a single run needs none. */
static void take_case(void *context, const Case *c) {
    Run *run = context;
    const Tally *tally = &run->tally;
    bool is_spec = tally->failures != NULL;
    if (is_spec && tally->case_count == 0 && !run->stopped)
        run->stopped = !judge_translate(run->judge, run->error);
    if (run->stopped)
        return;
    Outcome *outcomes = judge_case(run->judge, c, tally->open);
    run->stopped = is_spec && !case_runs_judge(&run->case_runs, c, outcomes, run->error);
    CaseResult result = tally_add(&run->tally, c, outcomes);
    worst_cases_add(&run->worst, tally, &result);
    add_to_tables(run, &result);
    if (run->html.stream)
        html_cases_add(&run->html_cases, tally, &result);
}

static void read_spooled(void *spool, size_t step, Row *row) {
    spool_read(spool, step, row);
}

static void take_one_run(Run *run) {
    const RecordedRun *steps = &run->table.run;
    const CheckOptions *options = run->options;
    size_t count = steps->spec->rules.count;
    Outcome *outcomes = run->run_outcomes = allocate(count, sizeof *outcomes);
    if (run->listed && !options->json) { /* the usual text is all about this one case */
        fclose(run->listed);
        run->listed = NULL;
    }
    for (size_t rule = 0; rule < count; rule++) {
        RowSource rows = {read_spooled, &run->table.spool, NULL};
        outcomes[rule] = judge_run(run->judge, &run->rules, rule, steps, rows);
        if (outcomes[rule].verdict == VERDICT_VIOLATED && (run->listed || run->csv.stream))
            outcomes[rule].lost_at = (uint32_t)run_rule_lost_at(&run->rules, rule, steps);
    }
    Case whole = {.name = options->log.path, .length = (uint32_t)steps->length};
    CaseResult result = tally_add(&run->tally, &whole, outcomes);
    add_to_tables(run, &result);
}

static RunResult one_run_result(Run *run) {
    return (RunResult){&run->table, &run->rules, run->run_outcomes};
}

static bool read_model_log(Run *run, Encoder *encoder, Error *error) {
    return judge_translate(run->judge, error) &&
           log_read(&run->options->log, &encoder->needs, take_case, run, error);
}

static bool read_spec_log(Run *run, const Spec *spec, Encoder *encoder, Error *error) {
    const LogOptions *log = &run->options->log;
    run->rules = run_rules_new(spec, run->options->open);
    run->tally.failures = &run->rules;
    run->case_runs = case_runs_new(run->judge, encoder, &run->rules, log);
    run->table = run_table_new(spec, encoder, log);
    CsvReader one_run = run_table_reader(&run->table);
    encoder->needs.one_run = &one_run;
    bool ok = log_read(log, &encoder->needs, take_case, run, error) && !run->stopped;
    encoder->needs.one_run = NULL;
    if (ok && !encoder->needs.is_one_run) {
        run_warn_of_clock(&run->case_runs.run, log->path, log->warnings);
        return cells_finish(&run->case_runs.cells, log->warnings, error);
    }
    if (!ok || !run_table_finish(&run->table, error))
        return false;
    take_one_run(run);
    return true;
}

static bool open_report(Output *output, const char *path, const Input *input, const char *log_path,
                        Error *error) {
    if (path && strcmp(path, "-") == 0)
        return fail(error, STATUS_INPUT, "a report needs a file: standard output has the result");
    return !path ||
           output_open(output, (Destination){path, FILE_RESULT, {log_path, input->source.path}},
                       error);
}

static bool fail_to_list(Error *error) {
    return fail(error, STATUS_SYSTEM, "cannot keep the cases in a temporary file: %s",
                strerror(errno));
}

static bool open_reports(Run *run, const Input *input, Error *error) {
    const CheckOptions *options = run->options;
    if (!open_report(&run->csv, options->csv_path, input, options->log.path, error) ||
        !open_report(&run->html, options->html_path, input, options->log.path, error))
        return false;
    if (run->csv.stream && run->html.stream &&
        same_destination(options->csv_path, options->html_path))
        return fail(error, STATUS_INPUT, "--csv and --html name the same file");
    if (run->csv.stream) {
        report_csv_header(&run->text, &run->tally);
        write_text(run, run->csv.stream);
    }
    run->listed = options->list_cases ? tmpfile() : NULL;
    return run->listed || !options->list_cases || fail_to_list(error);
}

static void write_html(Run *run, const Input *input) {
    Text style = {0}, cases = {0};
    template_fill(&style, "check/style.css", (Hole[]){{0}});
    template_fill(&cases, "check/cases.html", (Hole[]){{0}});
    HtmlPage page = {input->source.path, run->options->log.path, style.bytes, cases.bytes};
    report_html(run->html.stream, &run->tally, &run->html_cases, page);
    text_free(&style);
    text_free(&cases);
}

static void write_run_html(Run *run) {
    Text style = {0};
    template_fill(&style, "check/run.css", NULL);
    run_report_html(&run->text, one_run_result(run), style.bytes);
    write_text(run, run->html.stream);
    text_free(&style);
}

static bool commit_reports(Run *run, const Input *input, Error *error) {
    if (run->listed && (fflush(run->listed) != 0 || ferror(run->listed)))
        return fail_to_list(error);
    if (run->html.stream && run->run_outcomes)
        write_run_html(run);
    else if (run->html.stream)
        write_html(run, input);
    return spool_check(&run->table.spool, error) &&
           (!run->csv.stream || output_commit(&run->csv, error)) &&
           (!run->html.stream || output_commit(&run->html, error));
}

static bool print_listed(Run *run, Error *error) {
    write_text(run, stdout);
    if (fseek(run->listed, 0, SEEK_SET) != 0)
        return fail_to_list(error);
    char block[16384];
    while (!feof(run->listed) && !ferror(run->listed))
        fwrite(block, 1, fread(block, 1, sizeof block, run->listed), stdout);
    return !ferror(run->listed) || fail_to_list(error);
}

static bool print_json(Run *run, Error *error) {
    text_add(&run->text, "{");
    report_json_members(&run->text, &run->tally);
    text_add(&run->text, run->listed ? ", \"cases\": [" : "");
    bool ok = !run->listed || print_listed(run, error);
    text_add(&run->text, run->listed ? "]}\n" : "}\n");
    write_text(run, stdout);
    return ok;
}

static bool print_text(Run *run, Error *error) {
    if (run->run_outcomes) {
        run_report_text(&run->text, one_run_result(run));
        write_text(run, stdout);
        return true;
    }
    report_text_table(&run->text, &run->tally);
    if (run->tally.failures && run->tally.spec->vocabulary.signals.count > 0)
        failures_print(&run->text, run->tally.failures);
    bool ok = !run->listed || print_listed(run, error);
    if (!run->listed)
        report_text_worst(&run->text, &run->tally, &run->worst);
    text_add(&run->text, run->listed || run->worst.count > 0 ? "\n" : "");
    report_text_summary(&run->text, &run->tally);
    write_text(run, stdout);
    return ok;
}

static void release(Run *run) {
    run_rules_free(&run->rules);
    case_runs_free(&run->case_runs);
    run_table_free(&run->table);
    free(run->run_outcomes);
    output_discard(&run->csv);
    output_discard(&run->html);
    if (run->listed)
        fclose(run->listed);
    text_free(&run->text);
    html_cases_free(&run->html_cases);
    worst_cases_free(&run->worst);
    free(run->tally.rules);
    judge_free(run->judge);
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
    Run run = {.options = options, .error = error};
    const Model *declare = input->language == LANGUAGE_DECL ? &model : NULL;
    bool ok = parse_spec(input, &model, &encoder, error);
    if (ok) {
        run.judge = judge_new(&input->spec, declare, &encoder, input->limits);
        run.tally = tally_empty(&input->spec, &encoder, run.judge, options->open);
        ok = open_reports(&run, input, error) &&
             (declare ? read_model_log(&run, &encoder, error)
                      : read_spec_log(&run, &input->spec, &encoder, error)) &&
             commit_reports(&run, input, error);
    }
    if (ok) {
        if (!encoder.needs.is_one_run)
            warn_of_mismatches(&encoder, declare, options->log.path, stderr);
        if (declare && !declare->dialect_is_known)
            warn_of_reversed_precedence(&run.tally, declare, stderr);
        ok = (options->json ? print_json : print_text)(&run, error);
    }
    *violated = run.tally.cases[VERDICT_VIOLATED] > 0;
    release(&run);
    encoder_free(&encoder);
    declare_model_free(&model);
    return ok;
}
