#include "base/commands.h"

#include "base/names.h"
#include "base/version.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static void print_help(FILE *stream, const Program *program) {
    fprintf(stream, "Usage: %s COMMAND [options]\n\n%s\n\nCommands:\n", program->name,
            program->summary);
    for (const Command *command = program->commands; command->name; command++)
        fprintf(stream, "  %-13s%s\n", command->name, command->summary);
    fprintf(stream, "\n%s COMMAND --help shows a command's options, with examples.\n",
            program->name);
    if (program->epilogue)
        fprintf(stream, "\n%s", program->epilogue);
}

static Status refuse_unknown(const Program *program, const char *word, Error *error) {
    VEC(const char *) names = {0};
    for (const Command *command = program->commands; command->name; command++)
        VEC_PUSH(names, command->name);
    const char *close = suggest_name(word, names.items, names.count);
    free(names.items);
    if (close)
        error_set(error, STATUS_INPUT, "unknown command '%s'; did you mean %s?", word, close);
    else
        error_set(error, STATUS_INPUT, "unknown command '%s'; --help lists the commands", word);
    return error->status;
}

static Status dispatch(const Program *program, int argc, char **argv, Error *error) {
    if (argc < 2) {
        print_help(stderr, program);
        error_set(error, STATUS_INPUT, "no command given");
        return error->status;
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout, program);
        return STATUS_OK;
    }
    if (strcmp(word, "--version") == 0) {
        puts("ltlfc " LTLFC_VERSION);
        return STATUS_OK;
    }
    for (const Command *command = program->commands; command->name; command++)
        if (strcmp(word, command->name) == 0)
            return command->run(program->context, argc - 1, argv + 1, error);
    return refuse_unknown(program, word, error);
}

int program_run(const Program *program, int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size fails like a full disk */
    Error error = {0};
    Status status = dispatch(program, argc, argv, &error);
    return error_finish(program->name, status, &error);
}
