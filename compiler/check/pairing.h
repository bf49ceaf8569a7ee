/* Constraints evaluated on the events themselves, by finding each activation its target. */
#ifndef CHECK_PAIRING_H
#define CHECK_PAIRING_H

#include "check/outcome.h"
#include "check/targets.h"

/* Room to work in, kept between calls. Zero is empty. */
typedef struct {
    VEC(struct Request) activations;
    Targets targets;
} Pairing;

/* For a template that has activations. The verdict is never "satisfied" for good. In a case whose
 * time runs forwards, a window that an event has passed counts as closed. */
Outcome pairing_judge(Pairing *pairing, const Constraint *constraint, const Case *c);
/* For any constraint that the case does not satisfy. */
Cause pairing_cause(Pairing *pairing, const Constraint *constraint, const Case *c);
void pairing_free(Pairing *pairing);

#endif
