/* One formula of a spec with its subformulas numbered from 0, so that a pass over a rule costs what
 * the rule costs, however large the spec. */
#ifndef EMIT_MONITOR_PART_EXCERPT_H
#define EMIT_MONITOR_PART_EXCERPT_H

#include "logic/spec.h"

typedef struct {
    FormulaNode node; /* its operands are places in the excerpt */
    Formula origin;   /* in the spec's pool */
    bool one_step;    /* it reads nothing but the step at hand */
    bool looks_ahead; /* itself or through an operand */
} Subformula;

typedef struct {
    const Spec *spec;
    uint32_t count;
    Subformula *items; /* operands first; the last is the whole formula */
} Excerpt;

/* Release with free(excerpt.items). */
Excerpt excerpt_of(const Spec *spec, Formula formula);

static inline uint32_t excerpt_root(const Excerpt *excerpt) {
    return excerpt->count - 1;
}

/* The longest that any window reaches, in steps; UNBOUNDED if one is in time. */
uint64_t excerpt_reach(const Excerpt *excerpt);
uint64_t window_reach(FormulaNode node);

enum { MAX_JOINT_CONDITIONS = 14 };

/* Which ways some subformulas can turn out together at one step. `possible` has 2^count flags, and
 * bit i of an index is the truth of places[i]. One that reads other steps may be either. Gives
 * false if the answer errs towards "possible" for any other reason. */
bool excerpt_outcomes(const Excerpt *excerpt, const uint32_t *places, uint32_t count,
                      bool *possible);

#endif
