#include "theory/listing.h"

#include "theory/sheet.h"
#include "theory/spelling.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_ROWS = 40, MOST_COLUMNS = 16, TRUTH_WIDTH = 4, WIDEST_NAME = 24 };

static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static int wider(int width, const char *text) {
    return width_of(text) > width ? width_of(text) : width;
}

static void add_padded(Text *out, const char *text, int width) {
    for (const char *c = text; *c; c++)
        text_add_char(out, (unsigned char)*c < ' ' ? ' ' : *c);
    text_format(out, "%*s", wider(width, text) - width_of(text), "");
}

static void end_line(Text *out) {
    while (out->length > 0 && out->bytes[out->length - 1] == ' ')
        out->length--;
    text_add_char(out, '\n');
}

static void add_sheet(Text *out, const Sheet *sheet) {
    int margin = width_of(sheet->title);
    for (size_t row = 0; row < sheet->row_count; row++)
        margin = wider(margin, sheet->rows[row]);
    add_padded(out, sheet->title, margin + 2);
    for (size_t column = 0; column < sheet->column_count; column++)
        add_padded(out, sheet->columns[column], wider(TRUTH_WIDTH, sheet->columns[column]) + 2);
    end_line(out);
    for (size_t row = 0; row < sheet->row_count; row++) {
        add_padded(out, sheet->rows[row], margin + 2);
        for (size_t column = 0; column < sheet->column_count; column++) {
            const Atom *atom = &sheet->atoms[row * sheet->column_count + column];
            text_format(out, "%.2f%-*s", (double)atom->truth,
                        wider(TRUTH_WIDTH, sheet->columns[column]) + 2 - TRUTH_WIDTH,
                        !atom->fact    ? ""
                        : atom->fitted ? "*"
                                       : "!");
        }
        end_line(out);
    }
    if (sheet->note) {
        text_add(out, sheet->note);
        end_line(out);
    }
    end_line(out);
}

static void add_verdicts(Text *out, const Results *results, bool queries) {
    const Scores *scores = &results->scores[SIDE_TRAINING];
    bool tested = results->data->has_held_out;
    const char *heading = queries ? "query" : "rule";
    int margin = width_of(heading);
    size_t count = 0;
    for (size_t i = 0; i < scores->verdicts.count; i++) {
        const Verdict *verdict = &scores->verdicts.items[i];
        count += verdict->query == queries;
        if (verdict->query == queries && strcmp(verdict->name, verdict->text) != 0 &&
            width_of(verdict->name) <= WIDEST_NAME)
            margin = wider(margin, verdict->name);
    }
    if (count == 0)
        return;
    text_format(out, "%-*s  truth%s\n", margin, heading, tested ? "  test" : "");
    for (size_t i = 0; i < scores->verdicts.count; i++) {
        const Verdict *verdict = &scores->verdicts.items[i];
        if (verdict->query != queries)
            continue;
        add_padded(out, strcmp(verdict->name, verdict->text) != 0 ? verdict->name : "", margin);
        text_format(out, "  %.2f   ", (double)verdict->truth);
        const Verdict *held_out = results_held_out(results, i);
        if (held_out)
            text_format(out, "%.2f   ", (double)held_out->truth);
        else if (tested)
            text_add(out, "       ");
        if (!queries && verdict->low < 1) {
            spell_interval(out, verdict->low, verdict->high);
            text_add(out, ": ");
        }
        add_padded(out, verdict->text, 0);
        end_line(out);
    }
    end_line(out);
}

static void add_scores(Text *out, const Scores *scores, bool with_facts) {
    if (with_facts)
        text_format(out, "%zu of %zu fact%s fitted; ", scores->fitted_count, scores->fact_count,
                    plural(scores->fact_count));
    for (size_t i = 0; i < scores->regressions.count; i++) {
        const Regression *fit = &scores->regressions.items[i];
        if (fit->count > 0)
            text_format(out, "RMSE of %s %.4g; ", fit->function->name, fit->rmse);
    }
    text_format(out, "satisfaction %.3f", (double)scores->satisfaction);
}

void results_add_listing(Text *out, const Results *results) {
    Sheets sheets = sheets_make(results, MOST_ROWS, MOST_COLUMNS);
    for (size_t i = 0; i < sheets.sheets.count; i++)
        add_sheet(out, &sheets.sheets.items[i]);
    const Scores *scores = &results->scores[SIDE_TRAINING],
                 *held_out = &results->scores[SIDE_HELD_OUT];
    const History *history = results->history;
    if (scores->fact_count > 0 || sheets.sheets.count > 0)
        text_add(out, "* given as a fact; ! given, but not fitted; the rest are inferred\n\n");
    sheets_free(&sheets);
    add_verdicts(out, results, false);
    add_verdicts(out, results, true);
    add_scores(out, scores, scores->fact_count > 0 || results->theory->rule_count == 0);
    if (history->steps > 0)
        text_format(out, " after %" PRIu64 " step%s in %.2f s", history->steps,
                    plural(history->steps), history->seconds);
    end_line(out);
    if (!results->data->has_held_out)
        return;
    text_format(out, held_out->rows ? "on %zu held-out row%s: " : "held out: ", held_out->rows,
                plural(held_out->rows));
    add_scores(out, held_out, held_out->fact_count > 0);
    end_line(out);
}
