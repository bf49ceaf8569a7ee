/* ltlfc check: a spec against one trace, or against an event log. */
#include "cli/check.h"

#include "base/json.h"
#include "cli/commands.h"

#include <string.h>

static const char *const LOG_FORMATS[] = {"xes", "csv", NULL};

/* `for_log` says whether an option was given that a trace has no use for. */
static bool take_operands(const CommandLine *line, const Input *input, bool for_log,
                          CheckOptions *options, Error *error) {
    if (line->operand_count + (options->trace != NULL) != 1)
        return fail(error, STATUS_INPUT, "give one log or one --trace to check; usage: %s",
                    line->usage);
    if (options->trace)
        return !for_log || fail(error, STATUS_INPUT, "an option for logs does not go with --trace");
    LogOptions *log = &options->log;
    log->path = line->operands[0];
    log->max_memory_mb = input->limits.max_memory_mb;
    if (log->classifier && !log->classifier[strspn(log->classifier, ", ")])
        return fail(error, STATUS_INPUT, "--classifier needs a name or some keys");
    if (strcmp(log->path, "-") == 0 && strcmp(input->source.path, "<stdin>") == 0)
        return fail(error, STATUS_INPUT, "the spec and the log cannot both be standard input");
    return true;
}

/* A model is read as for a log, where all its conditions have a meaning. */
static bool check_spec_only(Input *input, const CommandLine *line, bool json, Error *error) {
    if (line->operand_count > 0)
        return fail(error, STATUS_INPUT, "--spec-only takes no log");
    Model model = {0};
    EventTests tests = {0};
    bool is_model = input->language == LANGUAGE_DECL;
    bool ok = is_model ? parse_model(&input->source, &model, error)
                       : input_parse(input, WORLD_OPEN, error);
    if (ok && is_model)
        model_to_spec(&model, WORLD_OPEN, &input->spec, &tests);
    const Spec *spec = &input->spec;
    if (ok && json) {
        json_t *names = json_array();
        for (size_t i = 0; i < spec->rules.count; i++)
            json_array_append_new(names, json_string(spec->rules.items[i].name));
        json_print(json_pack("{so}", "rules", names));
    } else if (ok) {
        printf("%s has %zu rule%s\n", input->source.path, spec->rules.count,
               plural(spec->rules.count));
    }
    free(tests.items);
    declare_model_free(&model);
    return ok;
}

Status run_check(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    CheckOptions chosen = {.log = {.format = LOG_BY_EXTENSION, .warnings = stderr}};
    LogOptions *log = &chosen.log;
    bool spec_only = false;
    const Option options[] = {
        {"trace", "STEPS", "one trace, in place of a log: 'a;a,b;-'", .text = &chosen.trace},
        {"open", NULL, "cases are still running: fail only those violated for good",
         .flag = &chosen.open},
        {"spec-only", NULL, "only read the spec, and report its errors and warnings",
         .flag = &spec_only},
        {"json", NULL, "print one JSON object", .flag = &chosen.json},
        {0},
    };
    Option log_options[] = {
        {"cases", NULL, "list every case, with what it violates and where",
         .flag = &chosen.list_cases},
        {"csv", "FILE", "write a table of cases by constraints", .text = &chosen.csv_path},
        {"html", "FILE", "write a self-contained report", .text = &chosen.html_path},
        {"case-column", "NAME", "the column or XES key of the case", .text = &log->case_column},
        {"activity-column", "NAME", "that of the activity", .text = &log->activity_column},
        {"time-column", "NAME", "that of the time", .text = &log->time_column},
        {"lifecycle-column", "NAME", "that of the lifecycle transition",
         .text = &log->lifecycle_column},
        {"classifier", "KEYS",
         "name activities by these keys, joined by +, or by an XES classifier",
         .text = &log->classifier},
        {"lifecycle", "LIST", "keep only events with these transitions: 'start,complete'",
         .text = &log->lifecycle},
        {"sort-by-time", NULL, "sort each case by time, keeping ties in file order",
         .flag = &log->sort_by_time},
        {"time-format", "FORMAT", "how times are written, for strptime: '%d/%m/%Y %H:%M'",
         .text = &log->time_format},
        {"date-column", "NAME", "the date, where the time's column has only the time of day",
         .text = &log->date_column},
        {"encoding", "NAME", "the log's, for iconv: windows-1252 (default: UTF-8, or as declared)",
         .text = &log->encoding},
        {"missing", "LIST", "the words that mean no value: '-,?' (default: NA, NaN, NULL and such)",
         .text = &log->missing},
        {"log-format", NULL, "the log's format (default: by its extension, else csv)",
         .choice = &log->format, .choices = LOG_FORMATS},
        {0},
    };
    bool for_log = false, violated = false;
    for (Option *option = log_options; option->name; option++)
        option->given = &for_log;
    Input input;
    input_init(&input);
    CommandLine line = {
        .usage = "ltlfc check SPEC (LOG | --trace STEPS) [options]",
        .summary =
            "Checks an event log (XES or CSV, gzipped or not), a CSV of signals or one trace\n"
            "against each of the spec's rules. Exits with 1 if any is violated. In a trace,\n"
            "';' ends a step, ',' joins what holds together, and '-' is a step with nothing.",
        .examples = "ltlfc check -f 'G(request -> F grant)' --trace 'request;-;grant'\n"
                    "ltlfc check brakes.ltlf signals.csv --html run.html\n"
                    "ltlfc check model.decl log.xes.gz --html report.html\n"
                    "ltlfc check model.decl log.csv --case-column Order --cases --json\n",
        .tables = {options, log_options, input.options},
        .max_operands = 2,
    };
    bool ok = options_parse(&line, argc, argv, error) && input_read(&input, &line, error);
    if (ok && spec_only)
        ok = check_spec_only(&input, &line, chosen.json, error);
    else if (ok)
        ok = take_operands(&line, &input, for_log, &chosen, error) &&
             (chosen.trace ? check_trace : check_log)(&input, &chosen, &violated, error);
    input_free(&input);
    return !ok ? error->status : violated ? STATUS_VIOLATED : STATUS_OK;
}
