/* ltlfc check SPEC TABLE, where the table has turned out to be one run and no log of cases. */
#ifndef CLI_CHECK_RUN_H
#define CLI_CHECK_RUN_H

#include "check/signals/table.h"
#include "cli/check_output.h"

/* Judges the table that has been read, as the tally's only case, and gives the result. */
bool check_run(RunTable *table, RunRules *rules, const Judge *judge, Tally *tally, CheckOutput *out,
               Error *error);

#endif
