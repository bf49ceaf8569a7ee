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
    /* Seven operators, with windows as counters, and conjunctions split into factors. */
    Terms terms = terms_empty(budget, job.spec);
    Factors factors = lower_rules(job, &terms);
    dump_terms(job.dump, &terms);

    /* Factors that share variables form clusters, each in an order that keeps its product small. */
    schedule_factors(&terms, &factors);
    dump_factors(job.dump, &factors, job.rules);

    /* In each cluster, factors are expanded, multiplied and minimised. */
    Clusters *clusters = translate_clusters(&terms, &factors);

    /* Clusters share no variable, so their diagrams are laid one on top of another. */
    Dfa dfa = stack_clusters(&terms, clusters);
    dump_dfa(job.dump, &dfa);

    BUDGET_FREE(budget, factors);
    terms_free(&terms);
    return dfa;
}
