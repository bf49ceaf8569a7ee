/* Library code reports failure by returning false (or NULL) and filling in an Error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at, rest_at) __attribute__((format(printf, format_at, rest_at)))

/* These are also the exit statuses of every program. */
typedef enum {
    STATUS_OK = 0,
    STATUS_VIOLATED = 1,      /* the answer is no; not a failure */
    STATUS_INPUT = 2,         /* bad usage or input */
    STATUS_LIMIT = 3,         /* a stated limit was reached */
    STATUS_SYSTEM = 4,        /* the disk, the C compiler, the memory */
    STATUS_INTERRUPTED = 130, /* as a shell reports Ctrl-C */
} Status;

typedef struct {
    Status status;
    char message[4096];
} Error;

void error_set(Error *error, Status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* Puts context, such as "rule calm: ", in front of the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* For `return fail(error, STATUS_INPUT, "...")`. */
#define fail(...) (error_set(__VA_ARGS__), false)

/* Ends a program's main: flushes the output, prints any error and gives the exit status. */
int error_finish(const char *program, Status status, const Error *error);

#endif
