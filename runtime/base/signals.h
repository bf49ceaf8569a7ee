/* Puts off Ctrl-C, SIGTERM and their like while temporary files exist. One that arrives meanwhile
 * takes effect when it is let go, after they have been removed. */
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include <signal.h>

/* The signals that end a program, less those that whoever started us chose to ignore. */
sigset_t signals_that_end(void);

/* Holds nest: give each release what its hold returned. */
sigset_t signals_hold(void);
void signals_release(const sigset_t *before);

#endif
