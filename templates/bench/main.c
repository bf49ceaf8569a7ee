/* Hands the generated monitor and layer to the runtime's benchmark. */
#include "bench/bench.h"
#include "monitor.h"

extern const ltlfc_automaton spec_automaton;
extern const ltlfc_engine generated_engine;

${fill}

static void fill(void *event, const uint32_t *values) {
    monitor_fill(event, values);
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

int main(int argc, char **argv) {
    const BenchMonitor monitor = {
        sizeof(monitor_event), sizeof(monitor_monitor), fill, run, step, rule_verdict,
    };
    return bench_main(&monitor, ${layer}, argc, argv);
}
