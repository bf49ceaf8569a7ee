#include "emit/layer/engines.h"

#include "emit/layer/layer.h"

bool emit_engines(const Spec *spec, const Dfa *dfa, const EmitOptions *options, Bundle *bundle,
                  bool *unrolled, Error *error) {
    LayerPlan plan;
    bool ok = layer_plan(dfa, options, &plan, error);
    if (ok) {
        layer_write(spec, &plan, "layer", LAYER_FOR_TRAINER, bundle);
        if (unrolled)
            *unrolled = plan.unrolled;
    }
    layer_plan_free(&plan);
    return ok;
}
