#include "guard.h"

void guard_init(Guard *guard) {
    pump_init(&guard->monitor);
    for (size_t rule = 0; rule < PUMP_RULE_COUNT; rule++)
        guard->reported[rule] = 0;
}

static void react(Guard *guard, int64_t now) {
    pump_monitor *monitor = &guard->monitor;
    for (size_t rule = 0; rule < PUMP_RULE_COUNT; rule++) {
        if (pump_failures(monitor, rule) > guard->reported[rule])
            board_log_failure(pump_rule_name(rule), pump_last_failure(monitor, rule).time, now);
        guard->reported[rule] = pump_failures(monitor, rule);
    }
    if (pump_rule_verdict(monitor, PUMP_RULE_RELIEVES) == PUMP_VIOLATED) {
        board_stop_pump(now);
        /* The next run of the pump is judged afresh, while the other rules go on counting. */
        pump_reset_rule(monitor, PUMP_RULE_RELIEVES);
        guard->reported[PUMP_RULE_RELIEVES] = 0;
    }
}

void guard_reading(Guard *guard, int64_t now, int32_t pressure, bool valve_open) {
    pump_step(&guard->monitor,
              (pump_event){.t = now, .pressure = pressure, .valve_open = valve_open});
    react(guard, now);
}

void guard_tick(Guard *guard, int64_t now) {
    pump_advance(&guard->monitor, now);
    react(guard, now);
}
