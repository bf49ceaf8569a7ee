/* The report's plots of two-dimensional domains and of regressions. */
#ifndef THEORY_PLOTS_H
#define THEORY_PLOTS_H

#include "theory/results.h"

/* Adds nothing if the theory has neither. */
bool plots_add(Text *page, const Results *results, World *world, Error *error);

#endif
