/* How one constraint fared in one case. */
#ifndef CHECK_OUTCOME_H
#define CHECK_OUTCOME_H

#include "automata/reach.h"

typedef struct {
    Verdict verdict;
    uint32_t lost_at; /* the event, from 1, after which nothing could satisfy it; or 0 */
    uint32_t activations;
} Outcome;

/* Why it is violated. Events count from 1, and 0 is none. */
typedef struct {
    uint32_t activation;
    uint32_t answer;   /* the event that would have been the target, but for its time */
    int64_t missed_by; /* in microseconds: past the window or, if negative, short of it */
} Cause;

#endif
