/* Stops a pump whose relief valve is late, even if the sensor falls silent. It needs no library. */
#ifndef GUARD_H
#define GUARD_H

#include "pump.h"

typedef struct {
    pump_monitor monitor;
    uint64_t reported[PUMP_RULE_COUNT];
} Guard;

/* The board provides these. */
void board_log_failure(const char *rule, int64_t asked_at, int64_t now);
void board_stop_pump(int64_t now);

void guard_init(Guard *guard);
/* From the sensor's interrupt, and from a timer's. The two must not interrupt each other. */
void guard_reading(Guard *guard, int64_t now, int32_t pressure, bool valve_open);
void guard_tick(Guard *guard, int64_t now);

#endif
