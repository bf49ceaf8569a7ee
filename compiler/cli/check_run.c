#include "cli/check_run.h"

#include "check/signals/cases.h"
#include "check/signals/report.h"
#include "emit/template.h"

static void read_spooled(void *spool, size_t step, Row *row) {
    spool_read(spool, step, row);
}

static Outcome *judge_rules(RunTable *table, RunRules *rules, const Judge *judge,
                            bool with_losses) {
    size_t count = rules->spec->rules.count;
    Outcome *outcomes = allocate(count, sizeof *outcomes);
    for (size_t rule = 0; rule < count; rule++) {
        RowSource rows = {read_spooled, &table->spool, NULL};
        outcomes[rule] = judge_run(judge, rules, rule, &table->run, rows);
        if (outcomes[rule].verdict == VERDICT_VIOLATED && with_losses)
            outcomes[rule].lost_at = (uint32_t)run_rule_lost_at(rules, rule, &table->run);
    }
    return outcomes;
}

static void write_page(CheckOutput *out, RunResult result) {
    Text style = {0};
    template_fill(&style, "check/run.css", NULL);
    run_report_html(&out->text, result, style.bytes);
    check_output_flush(out, out->html.stream);
    text_free(&style);
}

static bool print_result(CheckOutput *out, RunResult result, Error *error) {
    if (out->options->json)
        return check_output_print_json(out, error);
    run_report_text(&out->text, result);
    check_output_flush(out, stdout);
    return true;
}

bool check_run(RunTable *table, RunRules *rules, const Judge *judge, Tally *tally, CheckOutput *out,
               Error *error) {
    if (!run_table_finish(table, error))
        return false;
    const CheckOptions *options = out->options;
    if (out->listed && !options->json) { /* the usual text is all about this one case */
        fclose(out->listed);
        out->listed = NULL;
    }
    Outcome *outcomes = judge_rules(table, rules, judge, out->listed || out->csv.stream);
    Case whole = {.name = options->log.path, .length = (uint32_t)table->run.length};
    CaseResult as_case = tally_add(tally, &whole, outcomes);
    check_output_add_case(out, &as_case);
    RunResult result = {table, rules, outcomes};
    if (out->html.stream)
        write_page(out, result);
    bool ok = spool_check(&table->spool, error) && check_output_commit(out, error) &&
              print_result(out, result, error);
    free(outcomes);
    return ok;
}
