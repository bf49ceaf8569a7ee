/* The conjunction of a whole spec. Clusters of factors share no variable, so each is translated
 * with an order of its own, and their diagrams are then stacked one above the other. */
#ifndef TRANSLATE_STACK_H
#define TRANSLATE_STACK_H

#include "translate/schedule.h"

/* Of one scheduled factor or more. Empty if the budget stops. */
Dfa stack_clusters(Terms *terms, const Factors *factors);

#endif
