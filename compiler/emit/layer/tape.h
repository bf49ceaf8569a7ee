/* A routine of the soft automaton as the words of an ltlfc_tape. */
#ifndef EMIT_LAYER_TAPE_H
#define EMIT_LAYER_TAPE_H

#include "emit/layer/plan.h"

/* Release with free(tape.words.items). */
typedef struct {
    VEC(uint32_t) words;
    uint32_t length; /* the words before the list of outputs */
    uint32_t slot_count;
} Tape;

/* The circuit has no division, and no constants but 0 and 1. */
Tape tape_record(const Circuit *circuit, const Routine *routine);

#endif
