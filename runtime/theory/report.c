#include "theory/report.h"

#include "base/html.h"
#include "theory/plots.h"
#include "theory/sheet.h"
#include "theory/spelling.h"

#include <string.h>

enum { MOST_ROWS = 200, MOST_COLUMNS = 200, MOST_WITH_NUMBERS = 30, ROWS_IN_A_STRIP = 25 };

static const char STYLE[] =
    ".maps{display:flex;flex-wrap:wrap;gap:1.5rem 2.5rem;align-items:flex-start}\n"
    ".maps figure{max-width:100%;overflow-x:auto}\n"
    ".strips{display:flex;flex-wrap:wrap;gap:1rem;align-items:flex-start}\n"
    ".map{border-collapse:separate;border-spacing:2px;font-size:13px}\n"
    ".map th,.map td{border:0;padding:.15rem .45rem;text-align:center;white-space:nowrap}\n"
    ".map td,.key{background:hsl(216 70% calc(97% - var(--t)*.6%));border-radius:3px;"
    "font-variant-numeric:tabular-nums}\n"
    ".map th:first-child{text-align:right}.map tr:first-child th:first-child{color:var(--muted)}\n"
    ".key{padding:.15rem .45rem;font-size:13px}.dark{color:#fff}\n"
    ".given,.missed{font-weight:700;box-shadow:inset 0 0 0 2px #e08a00}\n"
    ".missed{box-shadow:inset 0 0 0 3px var(--bad);text-decoration:line-through}\n"
    ".dense{border-spacing:0;font-size:0}.dense td{padding:0;min-width:5px;height:5px;"
    "border-radius:0}\n"
    ".dense th{display:none}.dense .given{box-shadow:inset 0 0 0 1px #e08a00}\n"
    ".bar{width:8rem;height:.6rem;background:var(--rule);border-radius:3px}\n"
    ".bar div{height:100%;background:var(--accent);border-radius:3px}\n"
    ".plot path{shape-rendering:crispEdges}.plot+figcaption{max-width:24rem}\n"
    "svg text{font-size:12px;fill:var(--muted)}\n";

static void add_element(Text *page, const char *tag, const char *text) {
    text_format(page, "<%s>", tag);
    html_add_text(page, text);
    text_format(page, "</%s>", tag);
}

static void add_verdict(Text *page, const Results *results, size_t index) {
    const Verdict *verdict = &results->scores[SIDE_TRAINING].verdicts.items[index];
    const Verdict *held_out = results_held_out(results, index);
    text_add(page, "<tr>");
    add_element(page, "td", strcmp(verdict->name, verdict->text) != 0 ? verdict->name : "");
    text_add(page, "<td>");
    add_element(page, "code", verdict->text);
    text_format(page,
                "</td><td class=\"number\">%.3f</td>"
                "<td><div class=\"bar\"><div style=\"width:%.0f%%\"></div></div></td>",
                (double)verdict->truth, 100 * (double)verdict->truth);
    if (held_out)
        text_format(page, "<td class=\"number\">%.3f</td>", (double)held_out->truth);
    else if (results->data->has_held_out)
        text_add(page, "<td></td>");
    text_add(page, "<td>");
    if (!verdict->query)
        spell_interval(page, verdict->low, verdict->high);
    text_add(page, "</td></tr>\n");
}

static void add_verdicts(Text *page, const Results *results, bool queries) {
    const Scores *scores = &results->scores[SIDE_TRAINING];
    size_t count = 0;
    for (size_t i = 0; i < scores->verdicts.count; i++) {
        if (scores->verdicts.items[i].query != queries)
            continue;
        if (count++ == 0)
            text_format(
                page,
                "<h2>%s</h2>\n<div class=\"scroll\"><table>\n<tr><th>Name</th>"
                "<th>Formula</th><th class=\"number\">Truth</th><th></th>%s<th>%s</th></tr>\n",
                queries ? "Queries" : "Rules",
                results->data->has_held_out ? "<th class=\"number\">Held out</th>" : "",
                queries ? "" : "Wanted");
        add_verdict(page, results, i);
    }
    text_add(page, count ? "</table></div>\n" : "");
}

static void add_cell(Text *page, const Sheet *sheet, size_t row, size_t column, bool dense) {
    const Atom *atom = &sheet->atoms[row * sheet->column_count + column];
    const char *origin = !atom->fact ? "inferred" : atom->fitted ? "given" : "missed";
    text_format(page, "<td class=\"%s%s\" style=\"--t:%.0f\" title=\"", origin,
                atom->truth > 0.7f ? " dark" : "", 100 * (double)atom->truth);
    html_add_text(page, sheet->rows[row]);
    text_add(page, *sheet->rows[row] ? ", " : "");
    html_add_text(page, sheet->columns[column]);
    text_format(page, ": %.3f%s", (double)atom->truth, atom->fact ? ", given as " : "");
    if (atom->fact)
        spell_interval(page, atom->fact->low, atom->fact->high);
    text_format(page, dense ? "\"></td>" : "\">%.2f</td>", (double)atom->truth);
}

static void add_strip(Text *page, const Sheet *sheet, size_t first, size_t end, bool dense) {
    text_format(page, "<table class=\"map%s\">\n<tr>", dense ? " dense" : "");
    add_element(page, "th", sheet->title);
    for (size_t column = 0; column < sheet->column_count; column++)
        add_element(page, "th", sheet->columns[column]);
    for (size_t row = first; row < end && row < sheet->row_count; row++) {
        text_add(page, "</tr>\n<tr>");
        add_element(page, "th", sheet->rows[row]);
        for (size_t column = 0; column < sheet->column_count; column++)
            add_cell(page, sheet, row, column, dense);
    }
    text_add(page, "</tr>\n</table>\n");
}

/* A wide sheet is drawn as small squares, and a tall, narrow one in strips side by side. */
static void add_heat_map(Text *page, const Sheet *sheet) {
    bool dense = sheet->column_count > MOST_WITH_NUMBERS;
    size_t strip = sheet->column_count <= 4 ? ROWS_IN_A_STRIP : MOST_ROWS;
    text_add(page, "<figure>");
    if (dense)
        add_element(page, "h3", sheet->title);
    text_add(page, "<div class=\"strips\">\n");
    for (size_t first = 0; first == 0 || first < sheet->row_count; first += strip)
        add_strip(page, sheet, first, first + strip, dense);
    text_add(page, "</div>");
    if (sheet->note)
        add_element(page, "figcaption", sheet->note);
    text_add(page, "</figure>\n");
}

static void add_heat_maps(Text *page, const Results *results) {
    text_add(page,
             "<h2>The completed knowledge base</h2>\n<p class=\"muted\">"
             "<span class=\"key\" style=\"--t:0\">false</span> "
             "<span class=\"key dark\" style=\"--t:100\">true</span> &nbsp; "
             "<span class=\"key given\" style=\"--t:0\">given</span> "
             "<span class=\"key missed\" style=\"--t:0\">given, but not fitted</span> &nbsp; "
             "Atoms without a frame are inferred. A relation's last argument runs across.</p>\n"
             "<div class=\"maps\">\n");
    Sheets sheets = sheets_make(results, MOST_ROWS, MOST_COLUMNS);
    for (size_t i = 0; i < sheets.sheets.count; i++)
        add_heat_map(page, &sheets.sheets.items[i]);
    sheets_free(&sheets);
    text_add(page, "</div>\n");
}

static void add_curve(Text *page, const History *history) {
    enum { LEFT = 36, TOP = 10, WIDTH = 560, HEIGHT = 160 };
    text_add(page, "<h2>Satisfaction during training</h2>\n<svg width=\"610\" height=\"195\" "
                   "viewBox=\"0 0 610 195\" role=\"img\" aria-label=\"satisfaction by step\">\n");
    for (int half = 0; half <= 2; half++) {
        int y = TOP + HEIGHT - half * HEIGHT / 2;
        text_format(page,
                    "<path d=\"M%d %dh%d\" stroke=\"var(--rule)\"/>"
                    "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%g</text>\n",
                    LEFT, y, WIDTH, LEFT - 6, y + 4, half / 2.0);
    }
    text_format(
        page,
        "<text x=\"%d\" y=\"190\">0</text><text x=\"%d\" y=\"190\" text-anchor=\"end\">%.0f "
        "steps</text>\n<polyline fill=\"none\" stroke=\"var(--accent)\" stroke-width=\"2\" "
        "points=\"",
        LEFT, LEFT + WIDTH, (double)history->steps);
    for (size_t i = 0; i < history->samples.count; i++) {
        const Sample *sample = &history->samples.items[i];
        text_format(page, "%.1f,%.1f ", LEFT + WIDTH * sample->step / (double)history->steps,
                    TOP + HEIGHT * (1 - sample->satisfaction));
    }
    text_add(page, "\"/>\n</svg>\n");
}

static void add_cards(Text *page, const Scores *scores, bool held_out) {
    html_add_card(page, held_out ? "held-out satisfaction" : "satisfaction", "%.3f",
                  (double)scores->satisfaction);
    if (scores->fact_count > 0)
        html_add_card(page, held_out ? "held-out facts fitted" : "facts fitted", "%zu of %zu",
                      scores->fitted_count, scores->fact_count);
}

bool results_add_report(Text *page, const Results *results, World *world, Error *error) {
    const History *history = results->history;
    html_begin(page, results->theory->name, STYLE);
    text_add(page, "<div class=\"cards\">\n");
    add_cards(page, &results->scores[SIDE_TRAINING], false);
    if (results->data->has_held_out)
        add_cards(page, &results->scores[SIDE_HELD_OUT], true);
    if (history->steps > 0) {
        html_add_card(page, "steps", "%.0f", (double)history->steps);
        html_add_card(page, "seconds", "%.2f", history->seconds);
    }
    text_add(page, "</div>\n<p class=\"muted\">");
    add_element(page, "code", results->theory->logic);
    text_add(page, "</p>\n");
    add_verdicts(page, results, false);
    add_verdicts(page, results, true);
    if (!plots_add(page, results, world, error))
        return false;
    add_heat_maps(page, results);
    if (history->steps > 0)
        add_curve(page, history);
    html_end(page);
    return true;
}
