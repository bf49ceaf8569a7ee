#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void error_prefix(Error *error, const char *format, ...) {
    char prefix[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    Error cause = *error;
    error_set(error, cause.status, "%s%s", prefix, cause.message);
}

int error_finish(const char *program, Status status, const Error *error) {
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (status > STATUS_VIOLATED) {
        fprintf(stderr, "%s: error: %s\n", program, error->message);
    } else if (!written) {
        fprintf(stderr, "%s: error: cannot write the output: %s\n", program, strerror(errno));
        return STATUS_SYSTEM;
    }
    return (int)status;
}
