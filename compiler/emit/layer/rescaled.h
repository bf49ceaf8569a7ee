/* The exact step and its gradient, for states whose weights have exponents of their own. */
#ifndef EMIT_LAYER_RESCALED_H
#define EMIT_LAYER_RESCALED_H

#include "emit/layer/plan.h"

void layer_print_rescaled(Text *out, const LayerPlan *plan);

#endif
