/* Uses all of a monitor's released API, and prints every verdict on a hundred short traces. The
 * macro SPEC_DOOR, SPEC_SESSION or SPEC_TICKET says which spec was emitted, as `it`. */
#include "it.h"

#include <stdio.h>

enum { TRACES = 100, STEPS = 6 };

static it_event draw(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    uint32_t bits = *seed >> 16;
#if defined(SPEC_TICKET)
    it_event event = {.activity = (uint8_t)(bits % (IT_ACTIVITY_OTHER + 1))};
#elif defined(SPEC_SESSION)
    it_event event = {.call = (uint8_t)(bits % (IT_CALL_LOGOUT + 1))};
#else
    /* By position, since callers may rely on the order of the fields. */
    it_event event = {bits & 1, (bits & 14) == 0, (uint8_t)(bits / 16 % (IT_MOTOR_TRAVELLING + 1))};
#endif
    return event;
}

int main(void) {
    printf("%d %zu\n", IT_SEES_CONFLICTS, sizeof(it_event));
    for (size_t rule = 0; rule <= IT_RULE_COUNT; rule++)
        puts(it_rule_name(rule));
    const it_verdict all[] = {IT_SATISFIED, IT_SATISFIED_SO_FAR, IT_VIOLATED_SO_FAR, IT_VIOLATED};
    for (size_t i = 0; i < 4; i++)
        printf("%d %s\n", (int)all[i], it_verdict_name(all[i]));
    uint32_t seed = 1;
    for (int trace = 0; trace < TRACES; trace++) {
        it_monitor stepped;
        it_init(&stepped);
        it_monitor buffered = stepped;
        it_event events[STEPS];
        printf("%d", (int)it_current(&stepped));
        for (size_t step = 0; step < STEPS; step++) {
            events[step] = draw(&seed);
            printf(" %d:", (int)it_step(&stepped, events[step]));
            for (size_t rule = 0; rule < IT_RULE_COUNT; rule++)
                printf("%d", (int)it_rule_verdict(&stepped, rule));
        }
        printf(" %d %d\n", (int)it_run(&buffered, events, STEPS), it_out_of_range(&stepped));
    }
    return 0;
}
