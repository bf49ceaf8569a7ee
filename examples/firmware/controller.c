#include "controller.h"

void controller_init(Controller *controller) {
    door_init(&controller->monitor);
    controller->veto = NULL;
}

/* This has a flaw: it closes the door as soon as the light barrier is clear. */
static uint8_t choose_command(const Sensors *sensors) {
    if (!sensors->called || sensors->blocked)
        return DOOR_MOTOR_STOPPED;
    return sensors->open ? DOOR_MOTOR_CLOSING : DOOR_MOTOR_TRAVELLING;
}

static const char *broken_rule(const door_monitor *monitor) {
    for (size_t rule = 0; rule < DOOR_RULE_COUNT; rule++)
        if (door_rule_verdict(monitor, rule) == DOOR_VIOLATED)
            return door_rule_name(rule);
    return "a conflict between rules";
}

uint8_t controller_tick(Controller *controller, const Sensors *sensors) {
    door_event event = {0};
    event.open = sensors->open;
    event.blocked = sensors->blocked;
    event.motor = choose_command(sensors);

    /* A monitor is plain data, so a copy can try the command before the motor does. */
    door_monitor trial = controller->monitor;
    controller->veto = NULL;
    if (door_step(&trial, event) == DOOR_VIOLATED) {
        controller->veto = broken_rule(&trial);
        event.motor = DOOR_MOTOR_STOPPED;
    }
    door_step(&controller->monitor, event);
    return event.motor;
}
