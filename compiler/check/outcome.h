/* How one constraint fared in one case. */
#ifndef CHECK_OUTCOME_H
#define CHECK_OUTCOME_H

#include "automata/reach.h"

typedef struct {
    Verdict verdict;
    uint32_t lost_at; /* the event, from 1, after which nothing could satisfy it; or 0 */
    uint32_t activations;
} Outcome;

static inline bool is_settled(Verdict verdict) {
    return verdict == VERDICT_SATISFIED || verdict == VERDICT_VIOLATED;
}

#endif
