#include "cli/check_output.h"

#include "check/report.h"

#include <errno.h>
#include <string.h>

void check_output_flush(CheckOutput *out, FILE *stream) {
    fputs(text_string(&out->text), stream);
    text_clear(&out->text);
}

static bool open_report(Output *output, const char *path, const char *spec_path,
                        const char *log_path, Error *error) {
    if (path && strcmp(path, "-") == 0)
        return fail(error, STATUS_INPUT, "a report needs a file: standard output has the result");
    return !path ||
           output_open(output, (Destination){path, FILE_RESULT, {log_path, spec_path}}, error);
}

static bool fail_to_list(Error *error) {
    return fail(error, STATUS_SYSTEM, "cannot keep the cases in a temporary file: %s",
                strerror(errno));
}

bool check_output_open(CheckOutput *out, const char *spec_path, Error *error) {
    const CheckOptions *options = out->options;
    if (!open_report(&out->csv, options->csv_path, spec_path, options->log.path, error) ||
        !open_report(&out->html, options->html_path, spec_path, options->log.path, error))
        return false;
    if (out->csv.stream && out->html.stream &&
        same_destination(options->csv_path, options->html_path))
        return fail(error, STATUS_INPUT, "--csv and --html name the same file");
    if (out->csv.stream) {
        report_csv_header(&out->text, out->tally);
        check_output_flush(out, out->csv.stream);
    }
    out->listed = options->list_cases ? tmpfile() : NULL;
    return out->listed || !options->list_cases || fail_to_list(error);
}

void check_output_add_case(CheckOutput *out, const CaseResult *result) {
    if (out->listed) {
        if (out->options->json && out->tally->case_count > 1)
            text_add(&out->text, ", ");
        (out->options->json ? report_json_case : report_text_case)(&out->text, out->tally, result);
        check_output_flush(out, out->listed);
    }
    if (out->csv.stream) {
        report_csv_case(&out->text, out->tally, result);
        check_output_flush(out, out->csv.stream);
    }
}

bool check_output_commit(CheckOutput *out, Error *error) {
    if (out->listed && (fflush(out->listed) != 0 || ferror(out->listed)))
        return fail_to_list(error);
    return (!out->csv.stream || output_commit(&out->csv, error)) &&
           (!out->html.stream || output_commit(&out->html, error));
}

bool check_output_print_listed(CheckOutput *out, Error *error) {
    check_output_flush(out, stdout);
    if (!out->listed)
        return true;
    if (fseek(out->listed, 0, SEEK_SET) != 0)
        return fail_to_list(error);
    char block[16384];
    while (!feof(out->listed) && !ferror(out->listed))
        fwrite(block, 1, fread(block, 1, sizeof block, out->listed), stdout);
    return !ferror(out->listed) || fail_to_list(error);
}

bool check_output_print_json(CheckOutput *out, Error *error) {
    text_add(&out->text, "{");
    report_json_members(&out->text, out->tally);
    text_add(&out->text, out->listed ? ", \"cases\": [" : "");
    bool ok = check_output_print_listed(out, error);
    fputs(out->listed ? "]}\n" : "}\n", stdout);
    return ok;
}

void check_output_free(CheckOutput *out) {
    output_discard(&out->csv);
    output_discard(&out->html);
    if (out->listed)
        fclose(out->listed);
    text_free(&out->text);
}
