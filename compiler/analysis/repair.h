/* Local search for a trace that many automata agree on. It proves nothing when it fails, but it
 * finds long traces that no exhaustive search would reach. */
#ifndef ANALYSIS_REPAIR_H
#define ANALYSIS_REPAIR_H

#include "analysis/intersect.h"

/* Edits `start`, which may be empty, one step at a time until it meets all the demands, of which
 * there is at least one. The first is the last to be given up. Takes its work off `steps`, and
 * fails if they run out. */
bool repair_trace(const Demand *demands, size_t count, const Trace *start, int64_t *steps,
                  Trace *trace);

#endif
