/* Questions about many rules whose product may be far too large to build. The prover looks for a
 * trace that keeps a few of the rules, adds a rule that this trace breaks, and looks again. */
#ifndef ANALYSIS_PROVER_H
#define ANALYSIS_PROVER_H

#include "analysis/intersect.h"
#include "translate/translate.h"

typedef VEC(uint32_t) Indices;
typedef Indices RuleSet; /* into the spec's rules */

typedef struct {
    Spec *spec;       /* gains a few formulas */
    Dfa *automata;    /* of each rule */
    Indices *symbols; /* of each rule: the columns that it uses */
    /* The caller may change these three between questions. */
    int64_t steps_left;
    int64_t steps_per_search;
    Limits product_limits; /* for when a search proves too long; 0 states for no second try */
    Error failure;         /* of the last product that could not be built */
} Prover;

/* Is there a trace that keeps the assumed rules and meets the goal? */
typedef struct {
    const RuleSet *assumed;
    const Rule *goal;  /* optional */
    Demand demand;     /* the goal's automaton, and whether the goal must hold */
    size_t max_length; /* 0 for any */
} Question;

/* Translates each rule. The caller frees the prover even on failure. */
bool prover_init(Prover *prover, Spec *spec, Limits limits, Error *error);
void prover_free(Prover *prover);

/* No more steps than a search can take within the memory limit. */
int64_t search_steps_within(int64_t steps, Limits limits);

/* The rules from .. to - 1. */
RuleSet rule_range(size_t from, size_t to);

static inline Question question_breaking(const Prover *prover, uint32_t rule,
                                         const RuleSet *assumed) {
    return (Question){.assumed = assumed,
                      .goal = &prover->spec->rules.items[rule],
                      .demand = {&prover->automata[rule], false}};
}

/* Yes comes with a shortest trace, and no with assumed rules that suffice to rule one out. Either
 * may be NULL. The goal is never assumed, even if it is among the assumed rules. */
Answer prover_ask(Prover *prover, Question question, Trace *trace, RuleSet *core);

/* Looks for any such trace by editing `start`, for up to `steps`. False proves nothing. */
bool prover_guess(Prover *prover, Question question, const Trace *start, int64_t steps,
                  Trace *trace);

/* Drops rules from a question's core until each one left is needed. False if the steps ran out. */
bool prover_shrink(Prover *prover, Question question, RuleSet *core);

#endif
