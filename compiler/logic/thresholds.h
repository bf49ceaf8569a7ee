/* The variables that a spec's comparisons of signals give rise to. */
#ifndef LOGIC_THRESHOLDS_H
#define LOGIC_THRESHOLDS_H

#include "logic/spec.h"

typedef enum {
    SIGNALS_MAY_BE_NAN,
    SIGNALS_ARE_NUMBERS, /* for reasoning only: no interval is left for a NaN */
} SignalRange;

/* Adds a variable over the intervals of each signal that is compared with constants, and a Boolean
 * for each other comparison of signals, in order of appearance. Sets `variable` in the OP_COMPARE
 * nodes that they decide. Call it once, when all the formulas are there. */
void spec_derive_variables(Spec *spec, SignalRange range);

#endif
