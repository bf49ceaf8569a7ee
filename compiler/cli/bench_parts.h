/* What `ltlfc bench` needs for a monitor with parts or signals. */
#ifndef CLI_BENCH_PARTS_H
#define CLI_BENCH_PARTS_H

#include "emit/monitor/plan.h"

/* Whether the interpreter of automata is not enough. */
bool bench_interprets_parts(const MonitorPlan *plan);
/* The C source of the interpreter. */
void bench_print_interpreter(Text *out);
/* Gives the events signals near the spec's constants, and a clock by which the longest window in
 * time lasts about eight of them. */
void bench_draw_signals(const Spec *spec, Trace *events);
/* The 32-bit words that the interpreter loads. */
void bench_add_parts(Text *job, const MonitorPlan *plan, const Trace *events);

void job_add_words(Text *job, const void *words, size_t count);
void job_add_word(Text *job, size_t word);

#endif
