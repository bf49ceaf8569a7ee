#include "translate/translate.h"

#include "translate/stack.h"

#include <inttypes.h>

static bool report(const Budget *budget, const Spec *spec, Rule rule, Error *error) {
    switch (budget->stop) {
    case STOP_STATES:
        error_set(error, STATUS_LIMIT, "more than %" PRIu64 " states; raise --max-states",
                  budget->limits.max_states);
        break;
    case STOP_MEMORY:
        error_set(error, STATUS_LIMIT, "more than %" PRIu64 " MB; raise --max-memory",
                  budget->limits.max_memory_mb);
        break;
    case STOP_DEPTH:
        error_set(error, STATUS_LIMIT,
                  "to weigh more than %d variables and obligations at one step, which is the limit",
                  MAX_DIAGRAM_DEPTH);
        break;
    default:
        error_set(error, STATUS_LIMIT,
                  "more memory than the system gives (%zu MB so far, within --max-memory)",
                  budget->bytes >> 20);
    }
    error_prefix(error, "rule %s%s needs ", rule.name,
                 budget->blame.with_others ? ", together with other rules," : "");
    if (spec->path && rule.line)
        error_prefix(error, "%s:%" PRIu32 ": ", spec->path, rule.line);
    return false;
}

bool translate_rules(const Spec *spec, const Rule *rules, size_t count, Limits limits, Dfa *dfa,
                     Error *error) {
    Budget budget = {.limits = limits};
    Terms terms = terms_empty(&budget, spec);
    Factors factors = {0};
    for (uint32_t i = 0; i < count && !budget.stop; i++) {
        budget_blame(&budget, (Blame){i, false});
        split_conjunction(&terms, term_of_formula(&terms, rules[i].formula), i, &factors);
    }
    if (factors.count == 0)
        (void)BUDGET_PUSH(&budget, factors, (Factor){.term = TERM_TRUE});
    schedule_factors(&terms, &factors);
    *dfa = stack_clusters(&terms, &factors);
    BUDGET_FREE(&budget, factors);
    terms_free(&terms);
    return !budget.stop ||
           report(&budget, spec, count ? rules[budget.blame.rule] : (Rule){.name = "true"}, error);
}
