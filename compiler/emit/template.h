/* The fixed text of the output: files in templates/ with named holes, written ${hole}. */
#ifndef EMIT_TEMPLATE_H
#define EMIT_TEMPLATE_H

#include "base/text.h"

typedef struct {
    const char *name;
    const char *value;
} Hole;

/* Appends templates/`path` with its holes filled; `holes` ends with one that has no name. A hole
 * alone on its line stands for whole lines: they take its indentation, and if the value is empty
 * the line goes. A missing template or hole is our bug, and aborts. */
void template_fill(Text *out, const char *path, const Hole *holes);

#endif
