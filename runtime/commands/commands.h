/* A trainer's commands. Their context is the ltlfc_spec. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "base/error.h"

typedef Status TrainerCommand(const void *context, int argc, char **argv, Error *error);

TrainerCommand train_command, predict_command, eval_command, export_data_command, export_c_command;

#endif
