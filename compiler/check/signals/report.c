#include "check/signals/report.h"

#include "base/compare.h"
#include "base/html.h"
#include "check/signals/failures.h"
#include "check/signals/plot.h"
#include "logic/print.h"

/* These keep a page within a few megabytes. It says what it leaves out. */
enum { MOST_STRIPS = 64, MOST_RULES_DRAWN = 32, MOST_STRIPS_CLOSE = 12, MOST_FORMULA_BYTES = 2000 };

enum { LEAST_MARGIN = 30 };

static size_t count_with(RunResult result, Verdict verdict) {
    size_t count = 0;
    for (size_t i = 0; i < result.rules->spec->rules.count; i++)
        count += result.outcomes[i].verdict == verdict;
    return count;
}

static void add_failure_count(Text *out, const RunRule *rule, int width) {
    if (rule->is_invariant)
        text_format(out, "%*zu", width, rule->failure_count);
    else
        text_format(out, "%*s", width, "-");
}

void run_report_text(Text *out, RunResult result) {
    const Spec *spec = result.rules->spec;
    int width = result.rules->open ? 16 : 9;
    text_format(out, "%-*s  %9s  rule\n", width, "verdict", "failures");
    for (size_t i = 0; i < spec->rules.count; i++) {
        text_format(out, "%-*s  ", width, verdict_name(result.outcomes[i].verdict));
        add_failure_count(out, &result.rules->rules[i], 9);
        text_add(out, "  ");
        text_add_plain(out, spec->rules.items[i].name);
        text_add(out, "\n");
    }
    text_add(out, "\n");
    failures_print(out, result.rules);
    size_t steps = result.table->run.length;
    text_format(out, "1 run of %zu step%s, %zu rule%s:", steps, plural(steps), spec->rules.count,
                plural(spec->rules.count));
    for (Verdict verdict = VERDICT_SATISFIED; verdict <= VERDICT_VIOLATED; verdict++)
        if (result.rules->open || verdict_is_final(verdict))
            text_format(out, "%s %zu %s", verdict == VERDICT_SATISFIED ? "" : ",",
                        count_with(result, verdict), verdict_name(verdict));
    text_add(out, "\n");
}

static void add_formula(Text *page, const Spec *spec, size_t rule) {
    Text formula = {0};
    print_formula_within(&formula, spec, spec->rules.items[rule].formula, MOST_FORMULA_BYTES);
    text_add(page, "<code>");
    html_add_text(page, text_string(&formula));
    text_add(page, "</code>");
    text_free(&formula);
}

static void add_rules(Text *page, RunResult result) {
    const Spec *spec = result.rules->spec;
    text_add(page, "<table>\n<tr><th>Rule<th>Verdict<th class=\"number\">Failures<th>Formula\n");
    for (size_t i = 0; i < spec->rules.count; i++) {
        const RunRule *rule = &result.rules->rules[i];
        Verdict verdict = result.outcomes[i].verdict;
        text_format(page, rule->failure_count ? "<tr><td><a href=\"#rule%zu\">" : "<tr><td>", i);
        html_add_text(page, spec->rules.items[i].name);
        text_format(page, "%s<td class=\"%s\">%s<td class=\"number\">",
                    rule->failure_count ? "</a>" : "",
                    verdict <= VERDICT_SATISFIED_SO_FAR ? "good" : "bad", verdict_name(verdict));
        add_failure_count(page, rule, 0);
        text_add(page, "<td>");
        add_formula(page, spec, i);
        text_add(page, "\n");
    }
    text_add(page, "</table>\n");
}

static void add_plot(Text *page, Plot plot, const RunInputs *inputs, size_t most) {
    RunInput *drawn = allocate(inputs->count, sizeof *drawn);
    size_t count = 0;
    for (size_t i = 0; i < inputs->count; i++)
        if (!run_input_is_clock(plot.rows->vocabulary, inputs->items[i]))
            drawn[count++] = inputs->items[i];
    plot.inputs = drawn;
    plot.input_count = smaller(count, most);
    plot_add(page, plot);
    if (count > most)
        text_format(page, "<p class=\"muted\">These are the first %zu of %zu inputs.</p>\n", most,
                    count);
    free(drawn);
}

static int64_t time_at(Spool *rows, size_t step) {
    Row row = row_new(rows->vocabulary);
    spool_read(rows, step, &row);
    int64_t time = row.signals[rows->vocabulary->clock].integer;
    row_free(&row);
    return time;
}

/* How many steps a close-up shows on each side: twice the rule's longest window. */
static size_t margin_of(RunResult result, const RunRule *rule) {
    size_t length = result.table->run.length;
    TruthReach reach = truth_reach(&rule->body);
    double steps = (double)reach.steps;
    if (reach.time > 0) {
        Spool *rows = &result.table->spool;
        double duration = (double)time_at(rows, length - 1) - (double)time_at(rows, 0);
        steps = fmax(steps, (double)reach.time / fmax(1, duration) * (double)length);
    }
    return (size_t)fmin((double)length, fmax(LEAST_MARGIN, 2 * steps));
}

static void add_failures(Text *page, RunResult result, size_t number, const PlotMarks *marks) {
    const Spec *spec = result.rules->spec;
    const RunRule *rule = &result.rules->rules[number];
    text_format(page, "<h2 id=\"rule%zu\">", number);
    html_add_text(page, spec->rules.items[number].name);
    text_format(page, " fails at %zu step%s</h2>\n<p>", rule->failure_count,
                plural(rule->failure_count));
    add_formula(page, spec, number);
    text_add(page, "</p>\n<ul>\n");
    Text line = {0};
    for (size_t i = 0; i < rule->first_failures.count; i++) {
        text_clear(&line);
        failure_print(&line, &spec->vocabulary, rule, &rule->first_failures.items[i]);
        text_add(page, "<li>");
        html_add_text(page, text_string(&line));
    }
    text_free(&line);
    text_add(page, "</ul>\n");
    size_t length = result.table->run.length, margin = margin_of(result, rule);
    for (size_t i = 0, end = 0; marks && i < rule->first_failures.count; i++) {
        size_t step = rule->first_failures.items[i].step - 1;
        if (step < end)
            continue;
        text_format(page, "<details%s><summary>Around step %zu</summary>\n", i ? "" : " open",
                    step + 1);
        end = smaller(step + margin + 1, length);
        Plot plot = {&result.table->spool, step - smaller(step, margin), end, .marks = marks,
                     .mark_count = 1};
        add_plot(page, plot, &rule->inputs, MOST_STRIPS_CLOSE);
        text_add(page, "</details>\n");
    }
}

void run_report_html(Text *page, RunResult result, const char *style) {
    const Spec *spec = result.rules->spec;
    const RecordedRun *run = &result.table->run;
    PlotMarks marks[MOST_RULES_DRAWN];
    StepWord *passes[MOST_RULES_DRAWN];
    size_t failing = 0, failures = 0;
    for (size_t i = 0; i < spec->rules.count; i++) {
        failures += result.rules->rules[i].failure_count;
        if (result.rules->rules[i].failure_count > 0 && failing++ < MOST_RULES_DRAWN) {
            passes[failing - 1] = run_rule_passes(result.rules, i, run);
            marks[failing - 1] = (PlotMarks){spec->rules.items[i].name, passes[failing - 1]};
        }
    }
    size_t drawn = smaller(failing, MOST_RULES_DRAWN);

    Text title = {0};
    text_format(&title, "%s against %s", result.table->options->path, spec->path);
    html_begin(page, text_string(&title), style);
    text_free(&title);
    text_add(page, "<div class=\"cards\">\n");
    html_add_card(page, "steps", "%zu", run->length);
    html_add_card(page, "rules violated", "%zu of %zu", count_with(result, VERDICT_VIOLATED),
                  spec->rules.count);
    html_add_card(page, "failures", "%zu", failures);
    text_add(page, "</div>\n");
    add_rules(page, result);

    text_add(page, "<h2>The whole run</h2>\n");
    RunInputs inputs = run_inputs_of_spec(spec);
    Plot whole = {&result.table->spool, 0, run->length, .marks = marks, .mark_count = drawn};
    add_plot(page, whole, &inputs, MOST_STRIPS);
    free(inputs.items);
    if (failing > drawn)
        text_format(page, "<p class=\"muted\">The first %zu of %zu failing rules are drawn.</p>\n",
                    drawn, failing);
    for (size_t i = 0, nth = 0; i < spec->rules.count; i++)
        if (result.rules->rules[i].failure_count > 0)
            add_failures(page, result, i, nth < drawn ? &marks[nth++] : NULL);
    html_end(page);
    for (size_t i = 0; i < drawn; i++)
        free(passes[i]);
}
