/* A routine of the soft automaton as the words of an ltlfc_tape. */
#ifndef EMIT_LAYER_TAPE_H
#define EMIT_LAYER_TAPE_H

#include "emit/layer/plan.h"

typedef struct {
    VEC(uint32_t) words;
    uint32_t slot_count, length, inner_length;
} Tape;

enum { TAPE_COUNT = 4 };

/* Those of the plan's routines, in the order of ltlfc_circuit. Returns the most slots of any. */
uint32_t tapes_record(const LayerPlan *plan, Tape *tapes);
void tapes_free(Tape *tapes);

#endif
