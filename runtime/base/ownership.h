/* Tells the files that ltlfc wrote from the user's, by what they hold. Names and dates say nothing,
 * and no list is kept, so a file stays ours when it is moved, copied or checked out. */
#ifndef BASE_OWNERSHIP_H
#define BASE_OWNERSHIP_H

#include <stddef.h>

/* An output replaces only a file of its own kind, so no report takes the place of a model. */
typedef enum {
    FILE_FOREIGN, /* not ours */
    FILE_RESULT,  /* source code, automata, reports, tables of results */
    FILE_PROGRAM,
    FILE_MODEL,
    FILE_DATA, /* a drawn data set */
} FileKind;

typedef struct {
    FileKind kind;
    const char *what; /* "a monitor", for the headers whose name --name chooses; else NULL */
} Origin;

Origin origin_of(const char *bytes, size_t length);

#endif
