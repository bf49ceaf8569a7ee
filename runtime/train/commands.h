/* A trainer's commands. Their context is the ltlfc_spec. */
#ifndef TRAIN_COMMANDS_H
#define TRAIN_COMMANDS_H

#include "base/error.h"

Status train_command(const void *context, int argc, char **argv, Error *error);

#endif
