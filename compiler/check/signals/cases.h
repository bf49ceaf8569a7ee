/* A log's cases as recorded runs: for the rules that have no automaton, and for failures. */
#ifndef CHECK_SIGNALS_CASES_H
#define CHECK_SIGNALS_CASES_H

#include "check/judge.h"
#include "check/signals/cells.h"
#include "check/signals/rules.h"

typedef struct {
    Judge *judge;
    Encoder *encoder;
    RunRules *rules;
    uint32_t *attributes; /* of each signal */
    CellReader cells;
    RecordedRun run;
    Row row;
    const Case *c;
} CaseRuns;

/* Adds the spec's signals to what the encoder needs of the log. Borrows all. */
CaseRuns case_runs_new(Judge *judge, Encoder *encoder, RunRules *rules, const LogOptions *options);
/* Completes the outcomes that the judge has just given for the case. */
bool case_runs_judge(CaseRuns *runs, const Case *c, Outcome *outcomes, Error *error);
void case_runs_free(CaseRuns *runs);

/* How a rule fares on a whole run, all but `lost_at`. Notes its failures. */
Outcome judge_run(const Judge *judge, RunRules *rules, size_t rule, const RecordedRun *run,
                  RowSource rows);

#endif
