/* The two halves of ltlfc check. Each takes an input that has been read and not yet parsed. */
#ifndef CLI_CHECK_H
#define CLI_CHECK_H

#include "check/log.h"
#include "cli/input.h"

typedef struct {
    bool json, open;
    const char *trace;
    LogOptions log;
    bool list_cases;
    const char *csv_path, *html_path;
} CheckOptions;

bool check_trace(Input *input, const CheckOptions *options, bool *violated, Error *error);
bool check_log(Input *input, const CheckOptions *options, bool *violated, Error *error);

#endif
