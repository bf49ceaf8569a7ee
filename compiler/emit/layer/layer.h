/* Printing a planned layer. */
#ifndef EMIT_LAYER_LAYER_H
#define EMIT_LAYER_LAYER_H

#include "emit/layer/plan.h"

/* Adds NAME.h and NAME.c. With `share_circuit`, NAME.c also defines
 * `const ltlfc_circuit NAME_circuit`, for the interpreter. */
void layer_write(const Spec *spec, const LayerPlan *plan, const char *name, bool share_circuit,
                 Bundle *bundle);

/* As emit_layer, and also tells how many states the automaton has. */
bool layer_emit(const Spec *spec, const EmitOptions *options, Bundle *bundle, uint32_t *state_count,
                Error *error);

/* The four routines of an unrolled layer, as C functions. */
void layer_print_unrolled(Text *out, const LayerPlan *plan);

#endif
