/* A stretch of a run as strips over one axis, in SVG. However many steps there are, a strip keeps
 * only the first, least, greatest and last value under each pixel, which draws the same picture. */
#ifndef CHECK_SIGNALS_PLOT_H
#define CHECK_SIGNALS_PLOT_H

#include "check/signals/inputs.h"
#include "check/signals/steps.h"

/* Failures to mark. */
typedef struct {
    const char *name;
    const StepWord *passes;
} PlotMarks;

typedef struct {
    Spool *rows;
    size_t first, end; /* the steps to draw */
    const RunInput *inputs;
    size_t input_count;
    const PlotMarks *marks;
    size_t mark_count;
} Plot;

void plot_add(Text *page, Plot plot);

#endif
