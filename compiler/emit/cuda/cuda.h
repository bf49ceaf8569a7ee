/* What --cuda adds to each target. These fail, with the reason, if a GPU cannot run the layer. */
#ifndef EMIT_CUDA_CUDA_H
#define EMIT_CUDA_CUDA_H

#include "emit/layer/plan.h"

/* NAME_cuda.h and NAME_cuda.cu. */
bool cuda_add_layer(const LayerPlan *layer, const EmitOptions *options, Bundle *bundle,
                    Error *error);

/* layer.cu, for the Python launcher. Without --cuda it does not fail: the reason goes in the file.
 */
bool cuda_add_python(const LayerPlan *layer, const EmitOptions *options, Bundle *bundle,
                     Error *error);

/* cuda.c, which defines `const ltlfc_stepper trainer_cuda`. */
bool cuda_add_trainer(const LayerPlan *layer, const EmitOptions *options, Bundle *bundle,
                      Error *error);

#endif
