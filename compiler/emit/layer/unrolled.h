/* A layer's routines as straight-line C. */
#ifndef EMIT_LAYER_UNROLLED_H
#define EMIT_LAYER_UNROLLED_H

#include "emit/layer/plan.h"

/* The functions, and the ltlfc_routines that lists them. */
void layer_print_unrolled(Text *out, const LayerPlan *plan);

#endif
