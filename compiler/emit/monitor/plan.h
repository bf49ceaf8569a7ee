/* Everything that is decided about a monitor before any of it is printed.
 *
 * A rule's verdict comes from its minimal automaton, as a machine or a bit-sliced lane, or from
 * parts (part/part.h). Beside an automaton, a part may count the rule's failures. */
#ifndef EMIT_MONITOR_PLAN_H
#define EMIT_MONITOR_PLAN_H

#include "automata/guards.h"
#include "emit/monitor/facts.h"
#include "emit/monitor/part/part.h"
#include "emit/monitor/passes.h"
#include "emit/monitor/slices.h"
#include "emit/target.h"

enum { MOST_UNSLICED_RULES = 64, MOST_UNSLICED_TABLES = 8 };
#define WHOLE_SPEC UINT32_MAX
#define NO_PLACE UINT32_MAX

/* An automaton with a state number of its own in the monitor. */
typedef struct {
    const Dfa *dfa;
    uint32_t rule;        /* or WHOLE_SPEC for the product */
    uint32_t first_state; /* among the states of all machines */
    Edges edges;          /* if its step is unrolled */
    bool driven;          /* it is an invariant's, and that rule's part sets its state */
} Machine;

/* Points into itself: do not copy one. */
typedef struct {
    const Spec *spec;
    Dfa *rules;       /* [rule]; without states if its parts give its verdict */
    Dfa product;      /* of several rules, where it is small; else without states */
    const Dfa *whole; /* the product, or the only rule; or NULL */
    bool runs_product, sees_conflicts;

    /* Tables may read the event as an array: it has many variables, of one byte each. Code that
     * named each of them would take long to compile. */
    bool bytewise;
    /* The first `tabled` machines follow decision diagrams in a table; the rest are unrolled. */
    Machine *machines;
    uint32_t machine_count, tabled, state_count;
    Slices slices;
    uint32_t *places; /* [rule]: its machine, machine_count plus its lane, or NO_PLACE */
    bool has_fast_run;
    bool has_joint; /* a pass knows only the states that one trace can give its machines together */
    Passes passes;  /* for the machines, but for those that a buffer slices */
    /* Many machines that step one by one are sliced for the length of a buffer. */
    Slices borrowed;
    uint32_t *borrowed_lanes; /* [rule] */

    const char **names; /* [formula]: its `let`, or NULL */
    VEC(Part) parts;
    bool has_facts; /* rules read those, not the event */
    Facts facts;
    Failures failures; /* never the default */
    uint32_t tally_count;
    uint32_t told_count; /* the first tallies are those of as many rules, in order */
    uint32_t capacity;
    Arena arena;
} MonitorPlan;

/* The caller frees the plan even on failure. */
bool monitor_plan(const Spec *spec, const EmitOptions *options, MonitorPlan *plan, Error *error);
void monitor_plan_dump(const MonitorPlan *plan, FILE *file);
void monitor_plan_free(MonitorPlan *plan);

static inline bool plan_has_automata(const MonitorPlan *plan) {
    return plan->machine_count + plan->slices.bank_count > 0;
}

static inline bool plan_counts_steps(const MonitorPlan *plan) {
    return plan->parts.count > 0 || plan->has_facts;
}

/* The machine whose state the part sets, or NULL. */
const Machine *plan_driven_by(const MonitorPlan *plan, const Part *part);

/* How many variables an event has: those before the derived ones. */
uint32_t count_declared(const Vocabulary *vocabulary);

/* For a monitor that runs where memory is plentiful and all that is known should be told. */
MonitorOptions monitor_options_for_host(const Spec *spec, MonitorOptions given);

/* The steps of monitor_plan that have files of their own. */
bool plan_rules(MonitorPlan *plan, const EmitOptions *options, Error *error);
bool plan_product(MonitorPlan *plan, Limits limits, Error *error);
/* Whether the formula has nothing but what automata have always taken. Their verdicts are promised.
 */
bool is_classical(const Excerpt *excerpt);

#endif
