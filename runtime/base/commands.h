/* A program made of subcommands: ltlfc itself, and every trainer. */
#ifndef BASE_COMMANDS_H
#define BASE_COMMANDS_H

#include "base/error.h"

typedef struct {
    const char *name;
    const char *summary;
    /* argv[0] is the command's name. */
    Status (*run)(const void *context, int argc, char **argv, Error *error);
} Command;

typedef struct {
    const char *name;
    const char *summary;
    const Command *commands; /* ends with one that has no name */
    const char *epilogue;    /* ends the help; optional */
    const void *context;     /* handed to the command */
} Program;

/* Handles --help and --version, or runs a command; reports its error and gives the exit status. */
int program_run(const Program *program, int argc, char **argv);

#endif
