/* ltlfc's commands, one file each. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "base/error.h"

typedef Status RunCommand(const void *context, int argc, char **argv, Error *error);

RunCommand run_bench, run_build, run_check, run_emit, run_equiv, run_explain, run_show, run_stats,
    run_templates;

#endif
