/* Other programs, always started from an argument vector, and scratch folders for them. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "base/signals.h"
#include "base/text.h"

#include <sys/types.h>

/* `argv` ends with NULL; argv[0] is looked up in PATH. Standard output goes to the file
 * `output`, or to our standard error if that is NULL. */
bool process_start(const char *const *argv, const char *output, pid_t *process, Error *error);
/* Fails unless the program exits with 0. A signal that would end us ends it, and all that it
 * started, first. */
bool process_wait(pid_t process, const char *name, Error *error);
/* Runs a program to its end and appends what it printed. */
bool process_capture(const char *const *argv, Text *printed, Error *error);

/* Whether a program runs and exits with 0. What it prints is dropped. */
bool process_succeeds(const char *const *argv);

/* A new private folder under $TMPDIR. Removing it removes what it holds and frees the path.
 * Hold signals for as long as it exists. */
bool scratch_create(Text *path, Error *error);
void scratch_remove(Text *path);

#endif
