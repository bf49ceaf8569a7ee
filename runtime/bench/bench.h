/* The program that `ltlfc bench` builds. It checks that generated and interpreted code agree, times
 * both, and prints one JSON object. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "ltlfc_runtime.h"

#include <stdbool.h>

/* The interpreter of a monitor's parts: templates/bench/parts.c. */
typedef struct BenchParts BenchParts;
typedef struct {
    BenchParts *(*create)(const uint32_t *words, size_t event_count);
    void (*run)(BenchParts *self, size_t start, size_t count); /* as a new trace */
    uint64_t (*failures)(const BenchParts *self, size_t rule);
    bool (*finish)(BenchParts *self); /* ends the trace */
    void (*destroy)(BenchParts *self);
} BenchInterpreter;

/* A generated monitor behind untyped pointers. Verdicts are numbers, as in CrispAutomaton. */
typedef struct {
    size_t event_bytes, monitor_bytes, rule_count;
    void (*fill)(void *event, const uint32_t *values, const void *signals);
    /* Both start a new trace: one calls NAME_run, the other NAME_step for each event. */
    uint32_t (*run)(void *monitor, const void *events, size_t count);
    uint32_t (*step)(void *monitor, const void *events, size_t count);
    uint32_t (*rule_verdict)(const void *monitor, size_t rule);
    bool (*finish)(const void *monitor);
    uint64_t (*failures)(const void *monitor, size_t rule);
    bool (*overflowed)(const void *monitor);
    const BenchInterpreter *parts; /* NULL if automata give every verdict */
} BenchMonitor;

/* argv[1] is the job's file. Without a layer, `automaton` and `layer` are NULL. */
int bench_main(const BenchMonitor *monitor, const ltlfc_automaton *automaton,
               const ltlfc_engine *layer, int argc, char **argv);

#endif
