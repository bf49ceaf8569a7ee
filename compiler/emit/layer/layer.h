/* Printing a planned layer. */
#ifndef EMIT_LAYER_LAYER_H
#define EMIT_LAYER_LAYER_H

#include "emit/layer/paste.h"
#include "emit/layer/plan.h"

/* Adds NAME.c and NAME_sweep.h, and for a layer alone NAME.h. */
void layer_write(const Spec *spec, const LayerPlan *plan, const char *name, LayerUse use,
                 Bundle *bundle);

/* As emit_layer, and also tells how many states the automaton has. For Python it adds
 * NAME_library.c and layer.tables too. */
bool layer_emit(const Spec *spec, const EmitOptions *options, LayerUse use, Bundle *bundle,
                uint32_t *state_count, Error *error);

#endif
