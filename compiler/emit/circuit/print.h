/* A circuit as straight-line C. */
#ifndef EMIT_CIRCUIT_PRINT_H
#define EMIT_CIRCUIT_PRINT_H

#include "base/text.h"
#include "emit/circuit/circuit.h"

typedef enum {
    STATEMENT_ASSIGN,     /* target = value; */
    STATEMENT_ACCUMULATE, /* target += value; left out if the value is zero */
    STATEMENT_DEFINE,     /* const TYPE target = value; later statements use that name */
    STATEMENT_HEADING,    /* the comment alone, after a blank line */
    STATEMENT_COMMENT,    /* the comment alone */
} StatementKind;

typedef struct {
    StatementKind kind;
    const char *target;
    Wire value;
    const char *comment; /* any text, or NULL */
} Statement;

typedef enum {
    DIALECT_FLOAT, /* plain floats; needs no header */
    DIALECT_LANES, /* the vectors of runtime/soft/routines.h */
} Dialect;

/* Prints the statements in order, indented by `depth` levels. A value that is needed twice goes
 * into a constant, named `prefix` and a number, just before its first use. No statement may change
 * an input that a later one depends on. A definition is left out if nothing uses it, or if its
 * value has a name already. */
void circuit_print(Text *out, int depth, const Circuit *circuit, Dialect dialect,
                   const char *prefix, const Statement *statements, size_t count);

#endif
