/* Constraints that relate an activation to its target by time or data, evaluated on the events. */
#ifndef CHECK_PAIRING_H
#define CHECK_PAIRING_H

#include "check/log.h"
#include "check/outcome.h"
#include "logic/model.h"

/* Room to work in, kept between calls. Zero is empty. */
typedef struct {
    VEC(uint32_t) activations;
    VEC(struct Candidate) candidates;
} Pairing;

/* For a template that one argument activates. The verdict is never "satisfied" for good. In a case
 * whose time runs forwards, a window that an event has passed counts as closed. */
Outcome pairing_judge(Pairing *pairing, const Constraint *constraint, const Case *c);
void pairing_free(Pairing *pairing);

/* The first event, counted from 0, that is later than `time`; the length if there is none. */
uint32_t first_event_after(const Case *c, int64_t time);

#endif
