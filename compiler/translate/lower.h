/* From a spec's formulas to terms. */
#ifndef TRANSLATE_LOWER_H
#define TRANSLATE_LOWER_H

#include "translate/terms.h"

/* How far ahead or back a window starts, or how far it goes on from there. */
typedef struct {
    Formula window;
    bool is_width;
    uint32_t steps;
} Stretch;

/* For a small model of a rule: no stretch is longer than `most`, but `one` has its own length. */
typedef struct {
    uint32_t most;
    Stretch one;    /* unless its steps are 0 */
    uint32_t other; /* the most for the other stretch of that one's window */
} Scale;

/* Zero but for `terms` is empty, and of full scale. */
typedef struct {
    Terms *terms;
    const Scale *scale;
    PairMap lowered;
} Lowering;

/* The formula has no window in time. Takes time in proportion to the part of the formula that is
 * new. */
Term lower_formula(Lowering *lowering, Formula formula);
void lowering_free(Lowering *lowering);

#endif
