/* Pixels in, verdict out: an exported classifier feeds a generated monitor. The frames come from
 * standard input, as raw bytes. docs/tutorial.md shows how to make eye.c and valve.c. */
#include "eye.h"
#include "valve.h"

#include <stdio.h>

int main(void) {
    uint8_t frame[EYE_HEIGHT * EYE_WIDTH * EYE_CHANNELS];
    eye_workspace workspace;
    valve_monitor monitor;
    valve_init(&monitor);
    size_t got;
    while ((got = fread(frame, 1, sizeof frame, stdin)) == sizeof frame) {
        /* Both number the symbols as the spec declares them. */
        valve_event event = {.sight = (uint8_t)eye_classify(&workspace, frame)};
        valve_verdict verdict = valve_step(&monitor, event);
        printf("%s: %s\n", eye_symbol_names[event.sight], valve_verdict_name(verdict));
    }
    if (got > 0)
        fputs("watch: the last frame is cut short\n", stderr);
    return got > 0;
}
