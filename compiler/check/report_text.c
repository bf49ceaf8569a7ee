#include "check/report.h"

#include "base/timestamp.h"

#include <string.h>

enum { FAILURES_OF_WORST_CASE = 3, COLUMN_WIDTH = 9 };

/* "event 3 (Ship, line 18)". */
static void add_event(Text *out, const Tally *tally, const Case *c, uint32_t number) {
    const Event *event = &c->events[number - 1];
    const char *activity = tally_activity(tally, event);
    text_format(out, "event %u (", number);
    text_add_plain(out, activity);
    text_format(out, "%sline %zu)", *activity ? ", " : "", event->line);
}

void report_text_miss(Text *out, Cause cause) {
    bool is_before = cause.answer < cause.activation;
    text_add_duration(out, llabs(cause.missed_by));
    text_add(out, (cause.missed_by > 0) != is_before ? " late" : " early");
}

static void add_cause(Text *out, const Tally *tally, const Case *c, Cause cause) {
    if (!cause.activation && !cause.answer)
        return;
    text_add(out, "        ");
    if (cause.activation) {
        text_add(out, "activated by ");
        add_event(out, tally, c, cause.activation);
    }
    if (cause.answer) {
        text_add(out, cause.activation ? "; " : "");
        add_event(out, tally, c, cause.answer);
        text_add(out, " is ");
        report_text_miss(out, cause);
    }
    text_add_char(out, '\n');
}

static void add_failure(Text *out, const Tally *tally, const CaseResult *result, size_t rule) {
    uint32_t lost_at = result->outcomes[rule].lost_at;
    text_add(out, "    ");
    text_add_plain(out, tally->spec->rules.items[rule].name);
    text_add(out, lost_at       ? ": violated at "
                  : tally->open ? ": violated so far"
                                : ": violated at the end");
    if (lost_at)
        add_event(out, tally, result->c, lost_at);
    text_add_char(out, '\n');
    add_cause(out, tally, result->c, judge_cause(tally->judge, result->c, rule));
}

static void add_case(Text *out, const Tally *tally, const CaseResult *result, Verdict least,
                     size_t most_failures) {
    text_add(out, "case ");
    text_add_plain(out, result->c->name);
    text_format(out, ": %s, fitness %.3f, %u event%s\n", verdict_name(result->verdict),
                result->fitness, result->c->length, plural(result->c->length));
    size_t failures = 0;
    for (size_t rule = 0; rule < tally->spec->rules.count; rule++)
        if (result->outcomes[rule].verdict >= least && failures++ < most_failures)
            add_failure(out, tally, result, rule);
    if (failures > most_failures)
        text_format(out, "    and %zu more\n", failures - most_failures);
}

void report_text_case(Text *out, const Tally *tally, const CaseResult *result) {
    add_case(out, tally, result, VERDICT_VIOLATED_SO_FAR, SIZE_MAX);
}

void worst_cases_add(WorstCases *worst, const Tally *tally, const CaseResult *result) {
    size_t rank = worst->count;
    while (rank > 0 && worst->cases[rank - 1].violations < result->violations)
        rank--;
    if (result->violations == 0 || rank == WORST_CASES)
        return;
    if (worst->count == WORST_CASES)
        text_free(&worst->cases[--worst->count].text);
    struct WorstCase *slot = &worst->cases[rank];
    memmove(slot + 1, slot, (worst->count++ - rank) * sizeof *slot);
    *slot = (struct WorstCase){.violations = result->violations};
    add_case(&slot->text, tally, result, VERDICT_VIOLATED, FAILURES_OF_WORST_CASE);
}

void worst_cases_free(WorstCases *worst) {
    while (worst->count > 0)
        text_free(&worst->cases[--worst->count].text);
}

static void add_count(Text *out, const char *heading, size_t count, bool applies) {
    int width = strlen(heading) > COLUMN_WIDTH ? (int)strlen(heading) : COLUMN_WIDTH;
    if (applies)
        text_format(out, "%*zu  ", width, count);
    else
        text_format(out, "%*s  ", width, "-");
}

/* The names come last, since a condition can make one longer than the screen. */
void report_text_table(Text *out, const Tally *tally) {
    for (Verdict verdict = VERDICT_SATISFIED; verdict <= VERDICT_VIOLATED; verdict++)
        if (tally_shows(tally, verdict))
            text_format(out, "%*s  ", COLUMN_WIDTH, verdict_name(verdict));
    text_format(out, "%*s  activations  constraint\n", COLUMN_WIDTH, "vacuous");
    for (size_t i = 0; i < tally->spec->rules.count; i++) {
        const RuleTally *rule = &tally->rules[i];
        for (Verdict verdict = VERDICT_SATISFIED; verdict <= VERDICT_VIOLATED; verdict++)
            if (tally_shows(tally, verdict))
                add_count(out, verdict_name(verdict), rule->cases[verdict], true);
        add_count(out, "vacuous", rule->vacuous, rule->counts_activations);
        add_count(out, "activations", rule->activations, rule->counts_activations);
        text_add_plain(out, tally->spec->rules.items[i].name);
        text_add_char(out, '\n');
    }
    text_add_char(out, '\n');
}

void report_text_worst(Text *out, const Tally *tally, const WorstCases *worst) {
    for (size_t i = 0; i < worst->count; i++)
        text_add(out, text_string(&worst->cases[i].text));
    size_t others = tally->cases[VERDICT_VIOLATED] - worst->count;
    if (others > 0)
        text_format(out, "These are the least fit; --cases lists the other %zu too.\n", others);
}

void report_text_columns(Text *out, const Tally *tally) {
    static const char *const ROLES[] = {"the case", "the activity", "the time"};
    text_add(out, "Read");
    for (size_t role = 0; role < COUNT_OF(ROLES); role++) {
        const Names *taken = &tally->encoder->needs.taken[role];
        if (taken->list.count > 0)
            text_format(out, "%s %s from ", role ? "," : "", ROLES[role]);
        for (size_t i = 0; i < taken->list.count; i++) {
            text_add(out, i ? " and '" : "'");
            text_add_plain(out, taken->list.items[i]);
            text_add_char(out, '\'');
        }
    }
    text_add_char(out, '.');
}

void report_text_summary(Text *out, const Tally *tally) {
    report_text_columns(out, tally);
    text_add_char(out, '\n');
    text_format(out, "%zu case%s, %zu event%s: ", tally->case_count, plural(tally->case_count),
                tally->event_count, plural(tally->event_count));
    for (Verdict verdict = VERDICT_SATISFIED; verdict <= VERDICT_VIOLATED; verdict++)
        if (tally_shows(tally, verdict))
            text_format(out, "%zu %s, ", tally->cases[verdict], verdict_name(verdict));
    text_format(out, "mean fitness %.3f\n", tally_fitness(tally));
}
