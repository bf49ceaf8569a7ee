/* How every file is written. It appears whole or not at all, never in place of an input or of a
 * file that ltlfc did not write, and an interruption leaves no temporary file. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/ownership.h"
#include "base/text.h"

#include <stdio.h>

typedef struct {
    const char *path;
    FileKind kind;
    /* What the command reads that could itself be of this kind, such as a report that is checked
     * as a log. Standard input counts without being listed. */
    const char *inputs[2];
} Destination;

typedef struct {
    Destination to;
    const void *bytes;
    size_t length;
    bool vouched; /* bears no signature, but another file shows that the folder is ours */
} OutputFile;

/* Writes all of the files, or none. Their folders have to exist. */
bool output_write_all(const OutputFile *files, size_t count, Error *error);
bool output_write(Destination to, const Text *contents, Error *error);

/* Whether a write would be allowed, for asking before long work. */
bool output_allowed(Destination to, Error *error);
/* What stands at the path; FILE_FOREIGN also if nothing does. */
Origin output_origin(const char *path);

/* An output that is too large for memory. The stream has no name until it is committed. */
typedef struct {
    FILE *stream;
    Destination to;
} Output;

bool output_open(Output *output, Destination to, Error *error);
/* Checks every write and puts the file in place. Releases the output either way. */
bool output_commit(Output *output, Error *error);
/* Does nothing to an output that is zero or committed. */
void output_discard(Output *output);

/* Whether two paths lead to one file, which need not exist yet. */
bool same_destination(const char *a, const char *b);

#endif
