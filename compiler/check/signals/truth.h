/* Where a formula holds in a recorded run, from the leaves up and with no automaton. */
#ifndef CHECK_SIGNALS_TRUTH_H
#define CHECK_SIGNALS_TRUTH_H

#include "check/signals/run.h"

/* What is assumed of the steps to come. The last two judge each operator by itself, so they can be
 * cautious, and are never wrong. */
typedef enum {
    OUTLOOK_ENDED,    /* there are none */
    OUTLOOK_SURE,     /* the formula holds whatever they bring */
    OUTLOOK_POSSIBLE, /* they may yet make it hold */
    OUTLOOK_COUNT,
} Outlook;

/* A formula's parts in the order of evaluation, worked out once for any number of runs. */
typedef struct {
    const Spec *spec;
    VEC(struct TruthPart) parts;
} TruthPlan;

TruthPlan truth_plan(const Spec *spec, Formula formula, Outlook outlook);
/* On the first `length` steps of the run, at least one. An NFA is judged at the first step only.
 * Release with free. */
StepWord *truth_in_run(const TruthPlan *plan, const RecordedRun *run, size_t length);
void truth_plan_free(TruthPlan *plan);

/* The farthest finite ends of a formula's windows. */
typedef struct {
    uint64_t steps, time;
} TruthReach;

TruthReach truth_reach(const TruthPlan *plan);

#endif
