/* Files built into ltlfc, so that it needs nothing beside it: templates/, the runtime's sources
 * under runtime/, and the compiled runtime as libltlfc_runtime.a. */
#ifndef EMIT_EMBEDDED_H
#define EMIT_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path;
    const char *start, *end; /* a NUL follows the contents */
} EmbeddedFile;

/* Ends with a file that has no path. Written by scripts/embed.sh. */
extern const EmbeddedFile EMBEDDED_FILES[];

#endif
