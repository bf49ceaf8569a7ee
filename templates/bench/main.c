/* Hands the generated monitor and layer to the runtime's benchmark. */
#include "bench/bench.h"
#include "monitor.h"

extern const ltlfc_automaton spec_automaton;
extern const ltlfc_engine generated_engine;
extern const BenchInterpreter parts_interpreter;

${fill}
static void fill(void *event, const uint32_t *values, const void *signals) {
    monitor_fill(event, values, signals);
}

static uint32_t run(void *monitor, const void *events, size_t count) {
    monitor_init(monitor);
    return monitor_run(monitor, events, count);
}

static uint32_t step(void *monitor, const void *events, size_t count) {
    monitor_verdict verdict = MONITOR_VIOLATED_SO_FAR;
    monitor_init(monitor);
    for (size_t i = 0; i < count; i++)
        verdict = monitor_step(monitor, ((const monitor_event *)events)[i]);
    return verdict;
}

static uint32_t rule_verdict(const void *monitor, size_t rule) {
    return monitor_rule_verdict(monitor, rule);
}

static bool finish(const void *monitor) {
    return monitor_finish(monitor);
}

static uint64_t failures(const void *monitor, size_t rule) {
    (void)monitor, (void)rule;
    return ${failures};
}

static bool overflowed(const void *monitor) {
    (void)monitor;
    return ${overflowed};
}

int main(int argc, char **argv) {
    const BenchMonitor monitor = {
        sizeof(monitor_event), sizeof(monitor_monitor), MONITOR_RULE_COUNT, fill, run, step,
        rule_verdict, finish, failures, overflowed, ${interpreter},
    };
    return bench_main(&monitor, ${layer}, argc, argv);
}
