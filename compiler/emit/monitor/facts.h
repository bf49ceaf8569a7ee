/* What a monitor works out once for each event, for all its rules to read: comparisons, and the
 * `let`s that are about one step. */
#ifndef EMIT_MONITOR_FACTS_H
#define EMIT_MONITOR_FACTS_H

#include "emit/monitor/part/network.h"

typedef struct {
    Formula formula;
    Network network; /* of its definition */
    Wire value;
} Fact;

typedef struct {
    VEC(Fact) list;  /* each after those that it reads */
    bool *variables; /* [variable]: something reads it beside them */
} Facts;

/* Sets `wanted`, which has a flag for each of the spec's formulas, for what the network reads. */
void facts_mark(const Network *network, bool *wanted);
/* Adds to `wanted` what those need in turn. `names` is as in network_lower. */
Facts facts_plan(const Spec *spec, const char *const *names, bool *wanted);
void facts_free(Facts *facts);

#endif
