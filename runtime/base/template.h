/* Fixed text with named holes, written ${hole}. */
#ifndef BASE_TEMPLATE_H
#define BASE_TEMPLATE_H

#include "base/text.h"

typedef struct {
    const char *name;
    const char *value;
} Hole;

/* Appends `template` with its holes filled; `holes` ends with one that has no name. A hole alone on
 * its line stands for whole lines: they take its indentation, and if the value is empty the line
 * goes. A missing hole is our bug, and aborts. */
void template_expand(Text *out, const char *template, const Hole *holes);

#endif
