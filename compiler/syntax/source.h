/* A spec's text, and messages that point into it with the line and a caret. */
#ifndef SYNTAX_SOURCE_H
#define SYNTAX_SOURCE_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

enum { MAX_SOURCE_BYTES = 16 << 20 };

typedef enum { DIALECT_UNSTATED, DIALECT_STANDARD, DIALECT_ALLOY } DeclareDialect;

typedef struct {
    const char *path; /* "<formula>" for -f, "<stdin>" for - */
    const char *text; /* UTF-8 without a byte order mark, ending in a NUL */
    size_t length;
    FILE *warnings; /* NULL to drop them */
    DeclareDialect dialect;
} Source;

/* The bytes start .. end - 1. */
typedef struct {
    uint32_t start, end;
} Span;

/* "path:line:column: message", then the line, then a caret under the span. */
void source_error(const Source *source, Span span, Error *error, Status status, const char *format,
                  ...) PRINTF_LIKE(5, 6);
void source_warn(const Source *source, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

#define fail_at(source, span, error, ...) \
    (source_error(source, span, error, STATUS_INPUT, __VA_ARGS__), false)

#endif
