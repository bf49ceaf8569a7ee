#ifndef THEORY_REPORT_H
#define THEORY_REPORT_H

#include "theory/results.h"

/* One HTML page: the rules' truths, plots, heat maps and the training. The plots use the world. */
bool results_add_report(Text *page, const Results *results, World *world, Error *error);

#endif
