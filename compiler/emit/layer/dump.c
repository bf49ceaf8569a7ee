/* A layer's plan, for --dump. */
#include "emit/layer/plan.h"

void layer_plan_dump(const LayerPlan *plan, FILE *file) {
    fprintf(file, "== plan\nlayer: %s semantics, %s\n", SEMANTICS_NAMES[plan->semantics],
            plan->unrolled ? "unrolled" : "in tables");
    fprintf(file, "step: %s\n", plan->flows ? "edge by edge" : "down the diagrams");
    fprintf(file, "sizes: %u states, %u weights, %zu gates\n", plan->dfa->state_count,
            plan->weight_count, plan->circuit.gates.count);
}
