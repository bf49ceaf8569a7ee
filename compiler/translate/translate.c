/* Runs the passes within limits, and says who is to blame if they are not enough. */
#include "translate/translate.h"

#include "logic/print.h"
#include "translate/growth.h"

#include <inttypes.h>
#include <math.h>

/* What a translation that seems hopeless may still try, in case it only seems so. A state may cost
 * as much work as its window has steps. */
enum { LAST_CHANCE_STATES = 100000, LAST_CHANCE_MB = 32, LAST_CHANCE_WORK = 3000000 };

static bool blame_rule(Job job, Blame blame, Error *error) {
    Rule rule = job.count ? job.rules[blame.rule] : (Rule){.name = "true"};
    error_prefix(error, "rule %s%s ", rule.name,
                 blame.with_others ? ", together with other rules," : "");
    if (job.spec->path && rule.line)
        error_prefix(error, "%s:%" PRIu32 ": ", job.spec->path, rule.line);
    return false;
}

static bool report_limit(Job job, const Budget *budget, Error *error) {
    switch (budget->stop) {
    case STOP_STATES:
        error_set(error, STATUS_LIMIT, "needs more than %" PRIu64 " states; raise --max-states",
                  budget->limits.max_states);
        break;
    case STOP_MEMORY:
        error_set(error, STATUS_LIMIT, "needs more than %" PRIu64 " MB; raise --max-memory",
                  budget->limits.max_memory_mb);
        break;
    case STOP_DEPTH:
        error_set(
            error, STATUS_LIMIT,
            "needs to weigh more than %d variables and obligations at one step, which is the limit",
            MAX_DIAGRAM_DEPTH);
        break;
    default:
        error_set(error, STATUS_LIMIT,
                  "needs more memory than the system gives (%zu MB so far, within --max-memory)",
                  budget->bytes >> 20);
    }
    return blame_rule(job, budget->blame, error);
}

/* The text is valid until it is freed. */
static const char *window_text(Text *text, Job job, Formula window) {
    print_operator(text, &job.spec->vocabulary, formula_node(&job.spec->formulas, window));
    return text_string(text);
}

static bool report_growth(Job job, Growth growth, Error *error) {
    Text text = {0};
    error_set(
        error, STATUS_LIMIT,
        "has too large an automaton, which grows exponentially with the window %s; shorten that "
        "window. A monitor and check take it as it is",
        window_text(&text, job, growth.window));
    text_free(&text);
    return blame_rule(job, (Blame){growth.rule, false}, error);
}

static bool check_untimed(Job job, const WindowUses *windows, Error *error) {
    for (size_t i = 0; i < windows->count; i++) {
        WindowUse use = windows->items[i];
        if (!formula_node(&job.spec->formulas, use.formula).timed)
            continue;
        Text text = {0};
        error_set(error, STATUS_INPUT,
                  "has a window in time, %s, and this needs an automaton, which counts only steps; "
                  "give the window in steps. A monitor and check take it as it is",
                  window_text(&text, job, use.formula));
        text_free(&text);
        return blame_rule(job, (Blame){use.rule, false}, error);
    }
    return true;
}

static Limits last_chance(Limits limits, Growth growth) {
    if (limits.max_states > LAST_CHANCE_STATES)
        limits.max_states = LAST_CHANCE_STATES;
    if (limits.max_states > LAST_CHANCE_WORK / growth.steps)
        limits.max_states = LAST_CHANCE_WORK / growth.steps;
    if (limits.max_memory_mb > LAST_CHANCE_MB)
        limits.max_memory_mb = LAST_CHANCE_MB;
    return limits;
}

static bool translate_untimed(Job job, const WindowUses *windows, Limits limits, Dfa *dfa,
                              Error *error) {
    double allowed = log2((double)limits.max_states);
    Growth growth = foresee_growth(job, windows, allowed);
    bool is_hopeless = growth.log_states > allowed;
    Budget budget = {.limits = is_hopeless ? last_chance(limits, growth) : limits};
    *dfa = run_passes(job, &budget);
    if (!budget.stop)
        return true;
    bool is_to_blame = is_hopeless || (growth.log_states > 0 && growth.rule == budget.blame.rule &&
                                       !budget.blame.with_others);
    return is_to_blame ? report_growth(job, growth, error) : report_limit(job, &budget, error);
}

bool translate_job(Job job, Limits limits, Dfa *dfa, Error *error) {
    WindowUses windows = list_windows(job);
    *dfa = (Dfa){0};
    bool ok =
        check_untimed(job, &windows, error) && translate_untimed(job, &windows, limits, dfa, error);
    free(windows.items);
    return ok;
}

bool translate_rules(const Spec *spec, const Rule *rules, size_t count, Limits limits, Dfa *dfa,
                     Error *error) {
    return translate_job((Job){.spec = spec, .rules = rules, .count = count}, limits, dfa, error);
}
