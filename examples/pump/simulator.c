/* Stands in for the board: the valve opens in time once, then sticks while the sensor is silent. */
#include "guard.h"

#include <stdio.h>

enum { TICK_MS = 10, LAST_MS = 2000 };

static const struct {
    int64_t time;
    int32_t pressure;
    bool valve_open;
} READINGS[] = {
    {0, 700, false},   {120, 820, false},  {300, 850, true},
    {450, 640, false}, {1000, 780, false}, {1100, 860, false},
};

void board_log_failure(const char *rule, int64_t asked_at, int64_t now) {
    printf("%lld ms: %s failed for the reading at %lld ms\n", (long long)now, rule,
           (long long)asked_at);
}

void board_stop_pump(int64_t now) {
    printf("%lld ms: pump stopped\n", (long long)now);
}

int main(void) {
    static Guard guard;
    guard_init(&guard);
    size_t next = 0;
    for (int64_t now = 0; now <= LAST_MS; now += TICK_MS) {
        for (; next < sizeof READINGS / sizeof *READINGS && READINGS[next].time <= now; next++)
            guard_reading(&guard, READINGS[next].time, READINGS[next].pressure,
                          READINGS[next].valve_open);
        guard_tick(&guard, now);
    }
    return 0;
}
