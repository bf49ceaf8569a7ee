/* How a layer runs on a GPU: in which form, with how many threads, and in how much memory. */
#ifndef EMIT_CUDA_PLAN_H
#define EMIT_CUDA_PLAN_H

#include "emit/cuda/trellis.h"
#include "emit/layer/plan.h"

typedef struct {
    const LayerPlan *layer;
    Trellis trellis;
    /* Whether a thread takes a whole sequence through the layer's own routines, where that serves.
     * Otherwise, and for the other questions, a block takes it through the trellis. */
    bool unrolled;
    uint32_t memories; /* the letters that `stay` tells apart; 0 if it cannot be had */
    uint32_t threads, stay_threads;
    uint32_t held_arcs, held_children; /* in each thread's registers */
    uint32_t shared_slots;             /* for a level in shared memory; 0 if one does not fit */
    uint32_t staged_steps;             /* whose weights are there too */
    uint32_t shared_bytes;
    uint32_t cells, stay_cells; /* 8 bytes of the workspace each, for a step of a sequence */
} CudaPlan;

/* Fails, with the reason, if the GPU cannot run this layer. Release the plan either way. */
bool cuda_plan(const LayerPlan *layer, Style style, CudaPlan *plan, Error *error);
void cuda_plan_free(CudaPlan *plan);

/* Whether `stay` weighs this variable's changes. */
static inline bool variable_stays(const Variable *variable) {
    return !variable->given && variable->size > 1;
}

#endif
