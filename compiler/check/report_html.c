/* The constraints are plain markup. The cases are data, which templates/check/cases.html lists. */
#include "check/report.h"

#include "base/file.h"
#include "base/html.h"
#include "base/timestamp.h"

enum { MAX_CASE_DATA_BYTES = 32 << 20 };

static const char *const VERDICT_CLASSES[] = {"good", "fair", "pending", "bad"};

/* A JSON string that cannot end the <script> around it. */
static void add_string(Text *out, const char *text) {
    text_add_char(out, '"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\' || *text == '<')
            text_format(out, "\\u%04x", *text);
        else
            text_add_char(out, *text);
    }
    text_add_char(out, '"');
}

/* [[time, ...], [[activation, answer, how late], ...]]: by event, and by rule that does not hold.
 */
static void add_details(Text *out, const Tally *tally, const CaseResult *result) {
    const Case *c = result->c;
    text_add(out, "[[");
    for (uint32_t i = 0; i < c->length; i++) {
        text_add(out, i ? ",\"" : "\"");
        if (c->events[i].time != NO_TIME)
            text_add_timestamp(out, c->events[i].time);
        text_add_char(out, '"');
    }
    text_add(out, "],[");
    for (size_t rule = 0, listed = 0; rule < tally->spec->rules.count; rule++) {
        if (result->outcomes[rule].verdict < VERDICT_VIOLATED_SO_FAR)
            continue;
        Cause cause = judge_cause(tally->judge, c, rule);
        text_format(out, "%s[%u", listed++ ? "," : "", cause.activation);
        if (cause.answer) {
            text_format(out, ",%u,\"", cause.answer);
            report_text_miss(out, cause);
            text_add_char(out, '"');
        }
        text_add_char(out, ']');
    }
    text_add(out, "]]");
}

/* [name, verdict, [activity, ...], [rule, event or 0, ...]], for the rules that do not hold. */
void html_cases_add(HtmlCases *cases, const Tally *tally, const CaseResult *result) {
    Text *out = &cases->data;
    if (out->length + cases->details.length > MAX_CASE_DATA_BYTES)
        return;
    text_add(&cases->details, cases->count ? ",\n" : "");
    add_details(&cases->details, tally, result);
    text_add(out, cases->count++ ? ",\n[" : "[");
    add_string(out, result->c->name);
    text_format(out, ",%d,[", result->verdict);
    for (uint32_t i = 0; i < result->c->length; i++)
        text_format(out, "%s%u", i ? "," : "", result->c->events[i].activity);
    text_add(out, "],[");
    for (size_t rule = 0, listed = 0; rule < tally->spec->rules.count; rule++)
        if (result->outcomes[rule].verdict >= VERDICT_VIOLATED_SO_FAR)
            text_format(out, "%s%zu,%u", listed++ ? "," : "", rule, result->outcomes[rule].lost_at);
    text_add(out, "]]");
}

void html_cases_free(HtmlCases *cases) {
    text_free(&cases->data);
    text_free(&cases->details);
}

static void add_summary(Text *page, const Tally *tally) {
    text_add(page, "<div class=\"cards\">\n");
    html_add_card(page, "cases", "%zu", tally->case_count);
    html_add_card(page, "events", "%zu", tally->event_count);
    for (Verdict verdict = VERDICT_SATISFIED; verdict <= VERDICT_VIOLATED; verdict++)
        if (tally_shows(tally, verdict))
            html_add_card(page, verdict_name(verdict), "%zu", tally->cases[verdict]);
    html_add_card(page, "mean fitness", "%.3f", tally_fitness(tally));
    Text columns = {0};
    report_text_columns(&columns, tally);
    text_add(page, "</div>\n<p class=\"muted\">");
    html_add_text(page, columns.bytes);
    text_add(page, "</p>\n");
    text_free(&columns);
    size_t missing = 0;
    for (uint32_t activity = 0; activity < tally->encoder->activity_count; activity++) {
        if (!encoder_misses_activity(tally->encoder, activity))
            continue;
        text_add(page, missing++ ? ", " : "<p class=\"note\">Never in the log: ");
        html_add_text(page, tally->encoder->needs.activities.list.items[activity]);
    }
    text_add(page, missing ? ".</p>\n" : "");
}

static void add_share(Text *page, const Tally *tally, const char *class, size_t cases) {
    if (cases > 0)
        text_format(page, "<i class=\"%s\" style=\"width:%.2f%%\"></i>", class,
                    100.0 * (double)cases / (double)tally->case_count);
}

static void add_constraint(Text *page, const Tally *tally, size_t number) {
    const RuleTally *rule = &tally->rules[number];
    text_format(page, "<tr data-rule=\"%zu\"><td class=\"number muted\">%u<td class=\"name\">",
                number, tally->spec->rules.items[number].line);
    html_add_text(page, tally->spec->rules.items[number].name);
    text_add(page, "<td><div class=\"bar\">");
    size_t vacuous = tally->open ? 0 : rule->vacuous;
    add_share(page, tally, "good", rule->cases[VERDICT_SATISFIED] - vacuous);
    add_share(page, tally, "fair", vacuous);
    for (Verdict verdict = VERDICT_SATISFIED_SO_FAR; verdict <= VERDICT_VIOLATED; verdict++)
        add_share(page, tally, VERDICT_CLASSES[verdict], rule->cases[verdict]);
    text_add(page, "</div>");
    for (Verdict verdict = VERDICT_SATISFIED; verdict <= VERDICT_VIOLATED; verdict++)
        if (tally_shows(tally, verdict))
            text_format(page, "<td class=\"number\">%zu", rule->cases[verdict]);
    if (rule->counts_activations)
        text_format(page, "<td class=\"number\">%zu<td class=\"number\">%zu\n", rule->vacuous,
                    rule->activations);
    else
        text_add(page, "<td class=\"number muted\">-<td class=\"number muted\">-\n");
}

static void add_constraints(Text *page, const Tally *tally) {
    text_add(page, "<h2>Constraints</h2>\n<table id=\"constraints\">\n"
                   "<thead><tr><th class=\"number\">line<th>constraint<th>cases");
    for (Verdict verdict = VERDICT_SATISFIED; verdict <= VERDICT_VIOLATED; verdict++)
        if (tally_shows(tally, verdict))
            text_format(page, "<th class=\"number\"><i class=\"%s\"></i>%s",
                        VERDICT_CLASSES[verdict], verdict_name(verdict));
    text_format(page, "<th class=\"number\">%svacuous<th class=\"number\">activations\n<tbody>\n",
                tally->open ? "" : "<i class=\"fair\"></i>");
    for (size_t rule = 0; rule < tally->spec->rules.count; rule++)
        add_constraint(page, tally, rule);
    text_add(page, "</table>\n");
}

static void begin_data(Text *page, const Tally *tally) {
    const Names *activities = &tally->encoder->needs.activities;
    text_format(page,
                "<script type=\"application/json\" id=\"data\">{\"open\":%s,\"total\":%zu,"
                "\"activities\":[",
                tally->open ? "true" : "false", tally->case_count);
    for (size_t i = 0; i < activities->list.count; i++) {
        text_add(page, i ? "," : "");
        add_string(page, activities->list.items[i]);
    }
    text_add(page, "],\"cases\":[\n");
}

void report_html(FILE *out, const Tally *tally, const HtmlCases *cases, HtmlPage page) {
    Text text = {0}, title = {0};
    text_format(&title, "%s against %s", path_base(page.log_path), path_base(page.spec_path));
    html_begin(&text, title.bytes, page.style);
    add_summary(&text, tally);
    add_constraints(&text, tally);
    begin_data(&text, tally);
    fputs(text.bytes, out);
    fputs(text_string(&cases->data), out);
    fputs("],\"details\":[\n", out);
    fputs(text_string(&cases->details), out);
    text_clear(&text);
    text_format(&text, "]}</script>\n%s", page.cases);
    html_end(&text);
    fputs(text.bytes, out);
    text_free(&text);
    text_free(&title);
}
