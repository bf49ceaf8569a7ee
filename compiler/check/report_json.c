#include "check/report.h"

#include "check/signals/failures.h"

static int add_dumped(const char *bytes, size_t length, void *out) {
    text_add_bytes(out, bytes, length);
    return 0;
}

/* Releases the value. */
static void add_json(Text *out, json_t *value, size_t flags) {
    json_dump_callback(value, add_dumped, out, flags);
    json_decref(value);
}

static json_t *count_json(size_t count) {
    return json_integer((json_int_t)count);
}

/* With nulls for the event 0. */
static json_t *event_json(const Tally *tally, const Case *c, uint32_t number) {
    const Event *event = number && c->events ? &c->events[number - 1] : NULL;
    return json_pack("{so? ss? so?}", "event", number ? count_json(number) : NULL, "activity",
                     event ? tally_activity(tally, event) : NULL, "line",
                     event ? count_json(event->line) : NULL);
}

static json_t *violation_json(const Tally *tally, const CaseResult *result, size_t rule) {
    const Case *c = result->c;
    Cause cause = judge_cause(tally->judge, c, rule);
    json_t *violation = json_pack("{so}", "constraint", count_json(rule));
    json_object_update_new(violation, event_json(tally, c, result->outcomes[rule].lost_at));
    json_object_update_new(
        violation,
        json_pack("{so? so? so?}", "activation",
                  cause.activation ? event_json(tally, c, cause.activation) : NULL, "answer",
                  cause.answer ? event_json(tally, c, cause.answer) : NULL, "late_seconds",
                  cause.answer ? json_real((double)cause.missed_by / 1e6) : NULL));
    return violation;
}

void report_json_case(Text *out, const Tally *tally, const CaseResult *result) {
    json_t *violations = json_array(), *pending = tally->open ? json_array() : NULL;
    for (size_t rule = 0; rule < tally->spec->rules.count; rule++) {
        if (result->outcomes[rule].verdict == VERDICT_VIOLATED)
            json_array_append_new(violations, violation_json(tally, result, rule));
        else if (result->outcomes[rule].verdict == VERDICT_VIOLATED_SO_FAR)
            json_array_append_new(pending, count_json(rule));
    }
    add_json(out,
             json_pack("{ss so ss sf so so*}", "name", result->c->name, "events",
                       count_json(result->c->length), "verdict", verdict_name(result->verdict),
                       "fitness", result->fitness, "violations", violations, "pending", pending),
             JSON_REAL_PRECISION(9));
}

static void set_verdicts(json_t *object, const Tally *tally, const size_t *cases) {
    static const char *const KEYS[] = {"satisfied", "satisfied_so_far", "violated_so_far",
                                       "violated"};
    for (Verdict verdict = VERDICT_SATISFIED; verdict <= VERDICT_VIOLATED; verdict++)
        if (tally_shows(tally, verdict))
            json_object_set_new(object, KEYS[verdict], count_json(cases[verdict]));
}

static json_t *constraints_json(const Tally *tally) {
    json_t *constraints = json_array();
    for (size_t i = 0; i < tally->spec->rules.count; i++) {
        const Rule *rule = &tally->spec->rules.items[i];
        const RuleTally *counts = &tally->rules[i];
        json_t *constraint =
            json_pack("{ss so}", "name", rule->name, "line", count_json(rule->line));
        set_verdicts(constraint, tally, counts->cases);
        json_object_set_new(constraint, "vacuous", count_json(counts->vacuous));
        json_object_set_new(constraint, "activations",
                            counts->counts_activations ? count_json(counts->activations)
                                                       : json_null());
        if (tally->failures)
            failures_add_json(constraint, tally->failures, i);
        json_array_append_new(constraints, constraint);
    }
    return constraints;
}

static json_t *missing_json(const Encoder *encoder) {
    json_t *missing = json_array();
    for (uint32_t activity = 0; activity < encoder->activity_count; activity++)
        if (encoder_misses_activity(encoder, activity))
            json_array_append_new(missing,
                                  json_string(encoder->needs.activities.list.items[activity]));
    return missing;
}

static json_t *columns_json(const LogNeeds *needs) {
    static const char *const ROLES[] = {"case", "activity", "time"};
    json_t *columns = json_object();
    for (size_t role = 0; role < COUNT_OF(ROLES); role++) {
        json_t *names = json_array();
        for (size_t i = 0; i < needs->taken[role].list.count; i++)
            json_array_append_new(names, json_string(needs->taken[role].list.items[i]));
        json_object_set_new(columns, ROLES[role], names);
    }
    return columns;
}

void report_json_members(Text *out, const Tally *tally) {
    json_t *result = json_pack("{so so}", "traces", count_json(tally->case_count), "events",
                               count_json(tally->event_count));
    set_verdicts(result, tally, tally->cases);
    json_object_set_new(result, "fitness", json_real(tally_fitness(tally)));
    json_object_set_new(result, "columns", columns_json(&tally->encoder->needs));
    json_object_set_new(result, "missing_activities", missing_json(tally->encoder));
    json_object_set_new(result, "constraints", constraints_json(tally));
    add_json(out, result, JSON_EMBED | JSON_REAL_PRECISION(15));
}
