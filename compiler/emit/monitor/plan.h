/* Everything that is decided about a monitor before any of it is printed. */
#ifndef EMIT_MONITOR_PLAN_H
#define EMIT_MONITOR_PLAN_H

#include "automata/guards.h"
#include "emit/monitor/passes.h"
#include "emit/monitor/slices.h"
#include "emit/target.h"

#define WHOLE_SPEC UINT32_MAX

/* An automaton with a state number of its own in the monitor. */
typedef struct {
    const Dfa *dfa;
    uint32_t rule;        /* or WHOLE_SPEC for the product */
    uint32_t first_state; /* among the states of all machines */
    Edges edges;          /* if its step is unrolled */
} Machine;

/* Points into itself: do not copy one. */
typedef struct {
    const Spec *spec;
    Dfa *rules;       /* [rule] */
    Dfa product;      /* of several rules, where it is small; else without states */
    const Dfa *whole; /* the product, or the only rule; NULL if conflicts may show late */

    /* Tables may read the event as an array: it has many variables, of one byte each. Code that
     * named each of them would take long to compile. */
    bool bytewise;
    /* The first `tabled` machines follow decision diagrams in a table; the rest are unrolled. */
    Machine *machines;
    uint32_t machine_count, tabled, state_count;
    Slices slices;
    uint32_t *places; /* [rule]: its machine, or machine_count plus its lane */
    Passes passes;    /* for the machines */
    Arena arena;
} MonitorPlan;

/* The caller frees the plan even on failure. */
bool monitor_plan(const Spec *spec, const EmitOptions *options, MonitorPlan *plan, Error *error);
void monitor_plan_free(MonitorPlan *plan);

#endif
