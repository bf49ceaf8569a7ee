/* A monitor's plan, for --dump. */
#include "emit/monitor/plan.h"

static const char *home_of(const MonitorPlan *plan, uint32_t place) {
    if (place == NO_PLACE)
        return "with no state of its own";
    if (place >= plan->machine_count)
        return "in a lane of bit slices";
    return place < plan->tabled ? "in a table" : "unrolled";
}

void monitor_plan_dump(const MonitorPlan *plan, FILE *file) {
    const Rule *rules = plan->spec->rules.items;
    fputs("== plan\n", file);
    if (plan->product.state_count)
        fprintf(file, "product: %u states, %s\n", plan->product.state_count,
                plan->runs_product ? "run" : "not run");
    for (size_t i = 0; i < plan->spec->rules.count; i++)
        if (plan->rules[i].state_count)
            fprintf(file, "rule %s: %u states, %s\n", rules[i].name, plan->rules[i].state_count,
                    home_of(plan, plan->places[i]));
    for (size_t i = 0; i < plan->parts.count; i++) {
        const Part *part = &plan->parts.items[i];
        fprintf(file, "part of %s: %s%s\n", rules[part->rule].name,
                !part->judges ? "no verdict"
                : part->exact ? "exact verdicts"
                              : "cautious verdicts",
                part->counting == COUNTING_NONE ? "" : ", counts failures");
    }
}
