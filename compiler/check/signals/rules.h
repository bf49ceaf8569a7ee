/* A spec's rules judged on recorded runs with no automaton, and where those of the form G p fail.
 */
#ifndef CHECK_SIGNALS_RULES_H
#define CHECK_SIGNALS_RULES_H

#include "automata/reach.h"
#include "check/signals/inputs.h"
#include "check/signals/truth.h"

enum { FAILURES_SHOWN = 5 };

typedef struct {
    Number value, earlier; /* for a variable, the numbers of its values */
} Reading;

/* A step at which p is false. */
typedef struct {
    const char *case_name; /* NULL in a table with no cases */
    size_t step, line;     /* the step counts from 1 */
    int64_t time;
    Reading *readings; /* of the rule's inputs */
} Failure;

typedef struct {
    bool is_invariant; /* G p */
    size_t failure_count;
    VEC(Failure) first_failures;
    RunInputs inputs; /* set with the first failure */

    TruthPlan plans[OUTLOOK_COUNT], body; /* each is made when first needed */
} RunRule;

typedef struct {
    const Spec *spec;
    bool open; /* the runs may go on */
    RunRule *rules;
    Arena arena;
} RunRules;

/* Gives the steps of a run again. */
typedef struct {
    void (*read)(void *context, size_t step, Row *row);
    void *context;
    const char *case_name;
} RowSource;

RunRules run_rules_new(const Spec *spec, bool open);
void run_rules_free(RunRules *rules);

/* The run is not empty. Unless it is open, the verdict is final. */
Verdict run_rule_verdict(RunRules *rules, size_t rule, const RecordedRun *run);
/* A step, from 1, after which nothing could satisfy a violated rule; or 0. It takes a search over
 * the run's beginnings, and may be later than the step that an automaton would name. */
size_t run_rule_lost_at(RunRules *rules, size_t rule, const RecordedRun *run);

/* For G p: the steps at which p is not known to fail. Release with free. */
StepWord *run_rule_passes(RunRules *rules, size_t rule, const RecordedRun *run);
/* For G p: adds this run's failures to the rule's, and returns the first, from 1, or 0. */
size_t run_rule_note_failures(RunRules *rules, size_t number, const RecordedRun *run,
                              RowSource rows);

#endif
