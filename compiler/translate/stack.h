/* The conjunction of a whole spec. Clusters of factors share no variable, so each is translated
 * with an order of its own, and their diagrams are then stacked one above the other. */
#ifndef TRANSLATE_STACK_H
#define TRANSLATE_STACK_H

#include "translate/schedule.h"

typedef struct Clusters Clusters;

/* The minimal automaton of each cluster of scheduled factors, which it borrows. */
Clusters *translate_clusters(Terms *terms, const Factors *factors);
/* Their conjunction. Frees them. */
Dfa stack_clusters(Terms *terms, Clusters *clusters);

#endif
