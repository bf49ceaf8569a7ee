/* A lift controller whose every command passes a monitor first. It needs no library at all. */
#ifndef CONTROLLER_H
#define CONTROLLER_H

#include "door.h"

typedef struct {
    bool open, blocked, called;
} Sensors;

typedef struct {
    door_monitor monitor;
    const char *veto; /* the rule that overrode the latest command, or NULL */
} Controller;

void controller_init(Controller *controller);
/* Gives the motor's command, one of DOOR_MOTOR_*. */
uint8_t controller_tick(Controller *controller, const Sensors *sensors);

#endif
