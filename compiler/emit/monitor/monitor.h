/* emit_monitor's second half, for those that want to see the plan too. */
#ifndef EMIT_MONITOR_MONITOR_H
#define EMIT_MONITOR_MONITOR_H

#include "emit/monitor/plan.h"

void monitor_print(const MonitorPlan *plan, const EmitOptions *options, Bundle *bundle);

#endif
