#include "check/tally.h"

Tally tally_empty(const Spec *spec, const Encoder *encoder, Judge *judge, bool open) {
    Tally tally = {.spec = spec,
                   .encoder = encoder,
                   .judge = judge,
                   .open = open,
                   .rules = allocate(spec->rules.count, sizeof(RuleTally))};
    for (size_t i = 0; i < spec->rules.count; i++)
        tally.rules[i].counts_activations = judge_activations(judge, i).count > 0;
    return tally;
}

static double fitness(size_t violations, size_t judged) {
    return judged ? (double)(judged - violations) / (double)judged : 1;
}

CaseResult tally_add(Tally *tally, const Case *c, const Outcome *outcomes) {
    CaseResult result = {.c = c, .outcomes = outcomes};
    size_t rules = tally->spec->rules.count;
    for (size_t i = 0; i < rules; i++) {
        RuleTally *rule = &tally->rules[i];
        Outcome outcome = outcomes[i];
        rule->cases[outcome.verdict]++;
        rule->vacuous += is_vacuous(rule, outcome);
        rule->activations += outcome.activations;
        result.violations += outcome.verdict == VERDICT_VIOLATED;
        result.verdict = outcome.verdict > result.verdict ? outcome.verdict : result.verdict;
    }
    result.fitness = fitness(result.violations, rules);
    tally->case_count++;
    tally->event_count += c->length;
    tally->cases[result.verdict]++;
    tally->violations += result.violations;
    return result;
}

double tally_fitness(const Tally *tally) {
    return fitness(tally->violations, tally->case_count * tally->spec->rules.count);
}
