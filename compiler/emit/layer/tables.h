/* The automaton and its tapes as data: in C, or packed for a program to load. */
#ifndef EMIT_LAYER_TABLES_H
#define EMIT_LAYER_TABLES_H

#include "emit/layer/tape.h"

/* Arrays, with the first `tape_count` tapes, and the fields of an ltlfc_automaton that use them. */
void tables_print(Text *out, Text *fields, const LayerPlan *plan, const Tape *tapes,
                  size_t tape_count, uint32_t slot_count);
/* Likewise its edges, unless they are too many to draw. */
void tables_print_edges(Text *out, Text *fields, const Dfa *dfa);

/* In the format of soft/packed.h. */
void tables_pack(Text *out, const LayerPlan *plan);

#endif
