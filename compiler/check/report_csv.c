#include "check/report.h"

#include "base/csv.h"

void report_csv_header(Text *out, const Tally *tally) {
    text_add(out, "case,events,fitness,violations");
    for (size_t rule = 0; rule < tally->spec->rules.count; rule++) {
        text_add_char(out, ',');
        csv_add_cell(out, tally->spec->rules.items[rule].name);
    }
    text_add_char(out, '\n');
}

void report_csv_case(Text *out, const Tally *tally, const CaseResult *result) {
    csv_add_cell(out, result->c->name);
    text_format(out, ",%u,%.6g,%zu", result->c->length, result->fitness, result->violations);
    for (size_t rule = 0; rule < tally->spec->rules.count; rule++) {
        Outcome outcome = result->outcomes[rule];
        bool vacuous = !tally->open && is_vacuous(&tally->rules[rule], outcome);
        text_add_char(out, ',');
        text_add(out, vacuous ? "vacuous" : verdict_name(outcome.verdict));
        if (outcome.lost_at > 0)
            text_format(out, " at %u", outcome.lost_at);
        else if (outcome.verdict == VERDICT_VIOLATED)
            text_add(out, " at end");
    }
    text_add_char(out, '\n');
}
