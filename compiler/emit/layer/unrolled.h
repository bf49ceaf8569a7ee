/* A layer's routines as straight-line C. */
#ifndef EMIT_LAYER_UNROLLED_H
#define EMIT_LAYER_UNROLLED_H

#include "emit/layer/plan.h"

/* The statements of each routine, over numbers of the type `lanes`. */
typedef struct {
    const char *step, *step_gradient, *judge, *judge_gradient;
    Arena arena; /* owns them */
} RoutineBodies;

RoutineBodies layer_routine_bodies(const LayerPlan *plan);

/* The functions, and the ltlfc_routines that lists them. */
void layer_print_unrolled(Text *out, const LayerPlan *plan);

#endif
