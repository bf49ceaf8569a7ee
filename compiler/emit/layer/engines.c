#include "emit/layer/engines.h"

#include "emit/cuda/cuda.h"
#include "emit/layer/layer.h"

bool emit_engines(const Spec *spec, const Dfa *dfa, const EmitOptions *options, Bundle *bundle,
                  bool *unrolled, Error *error) {
    LayerPlan plan;
    bool ok = layer_plan_for_trainer(dfa, options, &plan, error);
    if (ok) {
        layer_write(spec, &plan, "layer", LAYER_FOR_TRAINER, bundle);
        ok = !options->cuda || cuda_add_trainer(&plan, options, bundle, error);
        if (unrolled)
            *unrolled = plan.unrolled;
    }
    layer_plan_free(&plan);
    return ok;
}
