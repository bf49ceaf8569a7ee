/* Two specs over one vocabulary, so that they can be compared. */
#ifndef SYNTAX_ALIGN_H
#define SYNTAX_ALIGN_H

#include "logic/thresholds.h"

#include <stdio.h>

/* Fills in an empty spec with the rules of `first`, then those of `second`. Variables and values
 * are matched by name, and a variable gets the values of both. A Boolean that the other spec has
 * only as a value stands for that value. The result borrows names from both, and the caller frees
 * it even on failure. `warnings` may be NULL. */
bool align_specs(const Spec *first, const Spec *second, SignalRange range, FILE *warnings,
                 Spec *both, Error *error);

#endif
