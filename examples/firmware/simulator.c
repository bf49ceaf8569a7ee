/* Stands in for the board: a passenger steps through the door as it closes. */
#include "controller.h"

#include <stdio.h>

enum { TICKS = 9, TICKS_TO_CLOSE = 3, PASSENGER_AT = 2 };

int main(void) {
    static const char *const COMMANDS[] = {"stopped", "closing", "travelling"};
    Controller controller;
    controller_init(&controller);
    for (int tick = 1, closed_by = 0; tick <= TICKS; tick++) {
        Sensors sensors = {
            .open = closed_by < TICKS_TO_CLOSE, .blocked = tick == PASSENGER_AT, .called = true};
        uint8_t command = controller_tick(&controller, &sensors);
        closed_by = sensors.blocked ? 0 : closed_by + (command == DOOR_MOTOR_CLOSING);
        printf("%d: %s%s%s\n", tick, COMMANDS[command], controller.veto ? ", held by " : "",
               controller.veto ? controller.veto : "");
    }
    puts(door_verdict_name(door_current(&controller.monitor)));
    return 0;
}
