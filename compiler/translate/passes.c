#include "translate/passes.h"

#include "translate/schedule.h"
#include "translate/stack.h"

static Factors lower_rules(Job job, Terms *terms) {
    Lowering lowering = {.terms = terms, .scale = job.scale};
    Factors factors = {0};
    for (uint32_t i = 0; i < job.count && !terms->budget->stop; i++) {
        budget_blame(terms->budget, (Blame){i, false});
        split_conjunction(terms, lower_formula(&lowering, job.rules[i].formula), i, &factors);
    }
    if (factors.count == 0)
        (void)BUDGET_PUSH(terms->budget, factors, (Factor){.term = TERM_TRUE});
    lowering_free(&lowering);
    return factors;
}

Dfa run_passes(Job job, Budget *budget) {
    Terms terms = terms_empty(budget, job.spec);
    Factors factors = lower_rules(job, &terms);
    schedule_factors(&terms, &factors);
    Dfa dfa = stack_clusters(&terms, &factors);
    BUDGET_FREE(budget, factors);
    terms_free(&terms);
    return dfa;
}
