/* Where the result of checking a log or a run goes. Nothing is printed, and no file appears, until
 * the whole input is read. */
#ifndef CLI_CHECK_OUTPUT_H
#define CLI_CHECK_OUTPUT_H

#include "base/output.h"
#include "check/tally.h"
#include "cli/check.h"

/* Set the first two. */
typedef struct {
    const CheckOptions *options;
    const Tally *tally;
    FILE *listed; /* the cases for --cases, which may be more than memory holds */
    Output csv, html;
    Text text; /* on its way to a stream */
} CheckOutput;

bool check_output_open(CheckOutput *out, const char *spec_path, Error *error);
/* To the list and the table, if they were asked for. */
void check_output_add_case(CheckOutput *out, const CaseResult *result);
/* Moves the text to the stream. */
void check_output_flush(CheckOutput *out, FILE *stream);
/* Puts the files in place. */
bool check_output_commit(CheckOutput *out, Error *error);
/* Prints the text, and then the list if there is one. */
bool check_output_print_listed(CheckOutput *out, Error *error);
bool check_output_print_json(CheckOutput *out, Error *error);
void check_output_free(CheckOutput *out);

#endif
