/* Foresees an automaton that is exponential in a window, by translating small models of its rule.
 */
#ifndef TRANSLATE_GROWTH_H
#define TRANSLATE_GROWTH_H

#include "translate/passes.h"

typedef struct {
    double log_states; /* to base 2, roughly; 0 if no window makes them grow exponentially */
    uint32_t rule;
    Formula window;
    uint32_t steps; /* of its delay or its width, whichever is to blame */
} Growth;

/* A window, and the first of the job's rules to have it. */
typedef struct {
    Formula formula;
    uint32_t rule;
} WindowUse;

typedef VEC(WindowUse) WindowUses;

/* In the order of the rules. Release with free(uses.items). */
WindowUses list_windows(Job job);

/* Of the worst window, or of the first to need more than 2 to the power `enough` states. */
Growth foresee_growth(Job job, const WindowUses *windows, double enough);

#endif
