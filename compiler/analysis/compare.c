/* A trace tells two specs apart just if it keeps all of one and breaks some rule of the other.
 * Asked rule by rule, that rarely needs more than a few of the rules at a time. */
#include "analysis/compare.h"

#include "analysis/prover.h"

enum { STEPS_PER_SEARCH = 10000000, STEPS_PER_GUESS = 50000000, SMALL_PRODUCT_STATES = 50000 };

/* Looks for a trace shorter than the best so far. Once the specs are known to differ, that is not
 * worth a large product. False if the question stays open and no difference is known. */
static bool improve(Prover *prover, Question question, uint32_t rule, Limits limits,
                    Difference *best) {
    Trace trace = {0};
    question.max_length = best->trace.length ? best->trace.length - 1 : 0;
    prover->product_limits = limits;
    if (limits.max_states > SMALL_PRODUCT_STATES)
        prover->product_limits.max_states = SMALL_PRODUCT_STATES;
    Answer answer = prover_ask(prover, question, &trace, NULL);
    if (answer == ANSWER_UNKNOWN && best->trace.length > 0) {
        best->may_be_long = true;
    } else if (answer == ANSWER_UNKNOWN) {
        prover->product_limits = limits;
        best->may_be_long = prover_guess(prover, question, &(Trace){0}, STEPS_PER_GUESS, &trace);
        answer = best->may_be_long ? ANSWER_YES : prover_ask(prover, question, &trace, NULL);
    }
    if (answer == ANSWER_YES) {
        free(best->trace.values);
        best->trace = trace;
        best->rule = rule;
    }
    return answer != ANSWER_UNKNOWN || best->may_be_long;
}

static bool break_each(Prover *prover, const RuleSet *kept, const RuleSet *broken, Limits limits,
                       Difference *best) {
    const Spec *spec = prover->spec;
    bool *is_kept = allocate(spec->formulas.nodes.count, sizeof *is_kept), ok = true;
    for (size_t i = 0; i < kept->count; i++)
        is_kept[spec->rules.items[kept->items[i]].formula] = true;
    for (size_t i = 0; ok && i < broken->count && best->trace.length != 1 && !best->may_be_long;
         i++) {
        uint32_t rule = broken->items[i];
        if (!is_kept[spec->rules.items[rule].formula])
            ok = improve(prover, question_breaking(prover, rule, kept), rule, limits, best);
    }
    free(is_kept);
    return ok;
}

bool compare_rules(Spec *spec, size_t split, Limits limits, Difference *difference, Error *error) {
    *difference = (Difference){0};
    RuleSet first = rule_range(0, split), second = rule_range(split, spec->rules.count);
    Prover prover;
    bool ok = prover_init(&prover, spec, limits, error);
    prover.steps_left = INT64_MAX;
    prover.steps_per_search = search_steps_within(STEPS_PER_SEARCH, limits);
    if (ok && !(break_each(&prover, &first, &second, limits, difference) &&
                break_each(&prover, &second, &first, limits, difference))) {
        *error = prover.failure;
        ok = false;
    }
    prover_free(&prover);
    free(first.items);
    free(second.items);
    return ok;
}
