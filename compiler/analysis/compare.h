/* Whether two sets of rules accept the same traces. */
#ifndef ANALYSIS_COMPARE_H
#define ANALYSIS_COMPARE_H

#include "translate/translate.h"

typedef struct {
    Trace trace;      /* on which they differ; empty if they agree */
    bool may_be_long; /* it is not known to be a shortest */
    uint32_t rule;    /* one that the trace breaks: all on the other side hold */
} Difference;

/* Compares the spec's first `split` rules with the rest. The caller frees the trace even on
 * failure. */
bool compare_rules(Spec *spec, size_t split, Limits limits, Difference *difference, Error *error);

#endif
