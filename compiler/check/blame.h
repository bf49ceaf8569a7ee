/* Which event a violated formula is blamed on: in G(p -> q), the p whose q fails. */
#ifndef CHECK_BLAME_H
#define CHECK_BLAME_H

#include "check/encoder.h"
#include "check/projection.h"

typedef struct Blamer Blamer;

/* For one rule, whose `activations` are each about one step. Borrows the spec and the encoder. */
Blamer *blamer_create(const Spec *spec, Formula rule, Activations activations, Encoder *encoder,
                      Limits limits);
/* The event, from 1, that activated the rule in vain, or 0 if that is not known. `lost_at` is the
 * rule's. */
uint32_t blame_activation(Blamer *blamer, const Case *c, uint32_t lost_at);
void blamer_free(Blamer *blamer);

#endif
