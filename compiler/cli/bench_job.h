/* What `ltlfc bench` measures on. */
#ifndef CLI_BENCH_JOB_H
#define CLI_BENCH_JOB_H

#include "emit/monitor/plan.h"

/* Random events, the same each time. With an automaton, they keep its verdict open for as long as
 * any can: a sink would flatter every table. Release with free(trace.values). */
Trace bench_events(const Vocabulary *vocabulary, const Dfa *whole);

/* Writes the file that runtime/bench/job.h describes. */
bool bench_job_write(const char *path, const MonitorPlan *plan, const Trace *events, Error *error);

#endif
