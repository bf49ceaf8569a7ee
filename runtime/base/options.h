/* Command lines: one table per command gives both the parser and --help. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/memory.h"

#include <stddef.h>
#include <stdint.h>

/* Each value of an option that may be repeated. Release with free(values.items). */
typedef VEC(const char *) OptionValues;

/* Set one of the targets; it keeps its value when the option is absent. */
typedef struct {
    const char *name;     /* "epochs", for --epochs N and --epochs=N */
    const char *argument; /* "N" in the help; a choice shows its choices */
    const char *help;
    char letter;  /* 'o', for -o; optional */
    bool operand; /* in place of a target: the value joins the operands, in order */
    bool *flag;
    const char **text;
    OptionValues *values;
    uint64_t *count; /* a whole number in least .. most; a most of 0 means 2^32 - 1 */
    uint64_t least, most;
    double *real; /* finite and not negative */
    int *choice;  /* an index into choices, which ends with NULL */
    const char *const *choices;
    bool *given; /* optional: set when the option appears */
} Option;

enum { MAX_OPERANDS = 4, MAX_OPTION_TABLES = 6 };

typedef struct {
    const char *usage;                       /* "ltlfc stats SPEC [options]" */
    const char *summary;                     /* a sentence or a paragraph */
    const char *examples;                    /* lines, each ending in a newline */
    const Option *tables[MAX_OPTION_TABLES]; /* each ends with an option that has no name */
    size_t max_operands;
    /* Filled in by options_parse: */
    const char *operands[MAX_OPERANDS];
    bool from_option[MAX_OPERANDS];
    size_t operand_count;
} CommandLine;

/* argv[0] is the command's name. False means stop and return error->status, which is STATUS_OK
 * after --help has been printed. */
bool options_parse(CommandLine *line, int argc, char **argv, Error *error);

/* A whole decimal number and nothing else. */
bool parse_count(const char *text, uint64_t *count);

#endif
