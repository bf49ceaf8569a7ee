/* What can be said of a trace while an automaton that reads one window late is waiting for it.
 *
 * The steps that it has not read all have that window open. If the trace ends, they all close
 * false; and some continuation closes them all true, and some all false. So it is enough to follow
 * two states over every word that can lie on the tape. */
#ifndef EMIT_MONITOR_PART_WAITING_H
#define EMIT_MONITOR_PART_WAITING_H

#include "emit/monitor/part/reader.h"

enum { VERDICT_DEPENDS = VERDICT_VIOLATED + 1 }; /* on what the tape holds */

/* Fills in a verdict, or VERDICT_DEPENDS, for each state in which the reader may wait. Gives true
 * if it has proved that the formula's verdict is never final before the reader's is. */
bool waiting_verdicts(const Reader *reader, const Excerpt *excerpt, const Network *network,
                      uint32_t *verdicts);

#endif
