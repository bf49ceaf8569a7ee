/* Other programs, always started from an argument vector, and scratch folders for them. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "base/text.h"

#include <sys/types.h>

/* `argv` ends with NULL; argv[0] is looked up in PATH. Standard output goes to the file
 * `output`, or to our standard error if that is NULL. */
bool process_start(const char *const *argv, const char *output, pid_t *process, Error *error);
/* Fails unless the program exits with 0. */
bool process_wait(pid_t process, const char *name, Error *error);
/* Runs a program to its end and appends what it printed. */
bool process_capture(const char *const *argv, Text *printed, Error *error);

/* While it is held, Ctrl-C stops the programs that we start, and us only once it is let go: that
 * leaves time to remove scratch folders. */
void interrupt_hold(bool held);

/* A new private folder under $TMPDIR. Removing it removes what it holds and frees the path. */
bool scratch_create(Text *path, Error *error);
void scratch_remove(Text *path);

#endif
