/* The SPEC that every command takes, and the options that say how to read and translate it. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "base/options.h"
#include "base/text.h"
#include "syntax/decl.h"
#include "syntax/ltlf.h"
#include "translate/translate.h"

typedef enum {
    LANGUAGE_LTLF,
    LANGUAGE_DECL,
    LANGUAGE_LTN,
    LANGUAGE_HOA,
    LANGUAGE_JSON,
    LANGUAGE_BY_EXTENSION
} Language;

/* Points into itself: do not copy one. */
typedef struct {
    Option options[10]; /* a table for the command's CommandLine */
    const char *formula;
    bool exclusive;
    int next;           /* a NextReading */
    int at;             /* 1 to read rules at the last step */
    SignalRange range;  /* set by a command that only reasons */
    int language;       /* a Language; settled by reading */
    int dialect;        /* a DeclareDialect, less one */
    const char *stages; /* to dump, with commas between */
    uint32_t dumps;     /* a bit for each of those; settled by reading */
    Limits limits;
    Text text;
    Source source;
    Spec spec;
} Input;

void input_init(Input *input);

/* Reads the source: -f if it was given, else the first operand, which it takes off the line. */
bool input_read(Input *input, CommandLine *line, Error *error);
/* The same, where the spec is the only operand. */
bool input_read_only(Input *input, CommandLine *line, Error *error);
/* Parses the source into input->spec. A knowledge base is refused: it is not temporal. */
bool input_parse(Input *input, World world, Error *error);
/* For a command whose only operand is the spec: parses the command line, reads and parses. */
bool input_load(Input *input, CommandLine *line, int argc, char **argv, Error *error);

void input_free(Input *input);

#endif
