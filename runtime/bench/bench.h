/* The program that `ltlfc bench` builds. It checks that generated and interpreted code agree, times
 * both, and prints one JSON object. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "ltlfc_runtime.h"

/* A generated monitor behind untyped pointers. Verdicts are numbers, as in CrispAutomaton. */
typedef struct {
    size_t event_bytes, monitor_bytes;
    void (*fill)(void *event, const uint32_t *values);
    /* Both start a new trace: one calls NAME_run, the other NAME_step for each event. */
    uint32_t (*run)(void *monitor, const void *events, size_t count);
    uint32_t (*step)(void *monitor, const void *events, size_t count);
    uint32_t (*rule_verdict)(const void *monitor, size_t rule);
} BenchMonitor;

/* argv[1] is the job's file. Without a layer, `automaton` and `layer` are NULL. */
int bench_main(const BenchMonitor *monitor, const ltlfc_automaton *automaton,
               const ltlfc_engine *layer, int argc, char **argv);

#endif
