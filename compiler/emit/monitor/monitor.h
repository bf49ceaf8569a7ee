/* emit_monitor's second half, for those that want to see the plan too. */
#ifndef EMIT_MONITOR_MONITOR_H
#define EMIT_MONITOR_MONITOR_H

#include "emit/monitor/plan.h"

void monitor_print(const MonitorPlan *plan, const EmitOptions *options, Bundle *bundle);

/* For programs that drive the monitor: a function that makes an event of a value for each declared
 * variable and a Number for each signal,
 *     static void NAME_fill(NAME_event *e, const uint32_t *values, const NAME_number *signals); */
void monitor_print_fill(Text *out, const MonitorPlan *plan, const EmitOptions *options);

/* The types and functions that parts call, for a PREFIX_moment with a time. */
void monitor_print_helpers(Text *out, const char *prefix);

#endif
