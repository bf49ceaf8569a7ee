/* The fixed text of the output: the files in templates/. */
#ifndef EMIT_TEMPLATE_H
#define EMIT_TEMPLATE_H

#include "base/template.h"

/* As template_expand, for templates/`path`. A missing template is our bug, and aborts. */
void template_fill(Text *out, const char *path, const Hole *holes);

#endif
