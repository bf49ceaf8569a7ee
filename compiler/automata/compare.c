/* A trace tells two specs apart just if it keeps all of one and breaks some rule of the other.
 * Asked rule by rule, that rarely needs more than a few of the rules at a time. */
#include "automata/compare.h"

#include "automata/prover.h"

enum { STEPS_PER_SEARCH = 10000000 };

static bool find_shorter(Prover *prover, const RuleSet *kept, const RuleSet *broken,
                         Difference *best) {
    const Spec *spec = prover->spec;
    bool *is_kept = allocate(spec->formulas.nodes.count, sizeof *is_kept);
    for (size_t i = 0; i < kept->count; i++)
        is_kept[spec->rules.items[kept->items[i]].formula] = true;
    Answer answer = ANSWER_NO;
    for (size_t i = 0; i < broken->count && answer != ANSWER_UNKNOWN && best->trace.length != 1;
         i++) {
        if (is_kept[spec->rules.items[broken->items[i]].formula])
            continue;
        Question question = question_breaking(prover, broken->items[i], kept);
        question.max_length = best->trace.length ? best->trace.length - 1 : 0;
        Trace trace;
        answer = prover_ask(prover, question, &trace, NULL);
        if (answer == ANSWER_YES) {
            free(best->trace.values);
            *best = (Difference){trace, broken->items[i]};
        }
    }
    free(is_kept);
    return answer != ANSWER_UNKNOWN;
}

bool compare_rules(Spec *spec, size_t split, Limits limits, Difference *difference, Error *error) {
    *difference = (Difference){0};
    RuleSet first = rule_range(0, split), second = rule_range(split, spec->rules.count);
    Prover prover;
    bool ok = prover_init(&prover, spec, limits, error);
    prover.steps_left = INT64_MAX;
    prover.steps_per_search = search_steps_within(STEPS_PER_SEARCH, limits);
    prover.product_limits = limits;
    if (ok && !(find_shorter(&prover, &first, &second, difference) &&
                find_shorter(&prover, &second, &first, difference))) {
        *error = prover.failure;
        ok = false;
    }
    prover_free(&prover);
    free(first.items);
    free(second.items);
    return ok;
}
