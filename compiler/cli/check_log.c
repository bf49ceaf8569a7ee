/* ltlfc check SPEC LOG. Nothing is printed, and no file appears, until the whole log is read. */
#include "base/output.h"
#include "check/report.h"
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
} Run;

static void write_text(Run *run, FILE *stream) {
    fputs(text_string(&run->text), stream);
    text_clear(&run->text);
}

static void take_case(void *context, const Case *c) {
    Run *run = context;
    const Tally *tally = &run->tally;
    CaseResult result = tally_add(&run->tally, c, judge_case(run->judge, c, tally->open));
    worst_cases_add(&run->worst, tally, &result);
    if (run->listed) {
        if (run->options->json && tally->case_count > 1)
            text_add(&run->text, ", ");
        (run->options->json ? report_json_case : report_text_case)(&run->text, tally, &result);
        write_text(run, run->listed);
    }
    if (run->csv.stream) {
        report_csv_case(&run->text, tally, &result);
        write_text(run, run->csv.stream);
    }
    if (run->html.stream)
        html_cases_add(&run->html_cases, tally, &result);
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

static bool commit_reports(Run *run, const Input *input, Error *error) {
    if (run->listed && (fflush(run->listed) != 0 || ferror(run->listed)))
        return fail_to_list(error);
    if (run->html.stream)
        write_html(run, input);
    return (!run->csv.stream || output_commit(&run->csv, error)) &&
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
    report_text_table(&run->text, &run->tally);
    bool ok = !run->listed || print_listed(run, error);
    if (!run->listed)
        report_text_worst(&run->text, &run->tally, &run->worst);
    text_add(&run->text, run->listed || run->worst.count > 0 ? "\n" : "");
    report_text_summary(&run->text, &run->tally);
    write_text(run, stdout);
    return ok;
}

static void run_free(Run *run) {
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
    Run run = {.options = options};
    const Model *declare = input->language == LANGUAGE_DECL ? &model : NULL;
    if (parse_spec(input, &model, &encoder, error))
        run.judge = judge_create(&input->spec, declare, &encoder, input->limits, error);
    bool ok = run.judge != NULL;
    if (ok) {
        run.tally = tally_empty(&input->spec, &encoder, run.judge, options->open);
        ok = open_reports(&run, input, error) &&
             log_read(&options->log, &encoder.needs, take_case, &run, error) &&
             commit_reports(&run, input, error);
    }
    if (ok) {
        warn_of_mismatches(&encoder, declare, options->log.path, stderr);
        if (declare && !declare->dialect_is_known)
            warn_of_reversed_precedence(&run.tally, declare, stderr);
        ok = (options->json ? print_json : print_text)(&run, error);
    }
    *violated = run.tally.cases[VERDICT_VIOLATED] > 0;
    run_free(&run);
    encoder_free(&encoder);
    declare_model_free(&model);
    return ok;
}
