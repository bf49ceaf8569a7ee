/* An automaton and its tapes in a file, which the compiler writes for this machine alone. After
 * the header come four words for each ltlfc_variable; the transitions, the diagrams' words and the
 * tapes; and a byte for each state, which says whether it accepts. */
#ifndef SOFT_PACKED_H
#define SOFT_PACKED_H

#include <stdint.h>

#define PACKED_FORMAT 0x316c746cu /* "ltl1" */

typedef struct {
    uint32_t slot_count, length, inner_length, word_count;
} PackedTape;

typedef struct {
    uint32_t format, variable_count, state_count, word_count, width;
    uint32_t exact, weight_count, slot_count;
    PackedTape tapes[4];
} PackedHeader;

#endif
