/* The runtime's sweep, joined into files that compile with no include path. */
#ifndef EMIT_LAYER_PASTE_H
#define EMIT_LAYER_PASTE_H

#include "base/names.h"
#include "base/text.h"

typedef enum {
    LAYER_ALONE,       /* with its own sweep, functions and filter */
    LAYER_FOR_TRAINER, /* for the runtime's sweep */
    LAYER_FOR_PYTHON   /* with its own sweep, unless it is compiled with -DLTLFC_SHARED_SWEEP */
} LayerUse;

/* Appends a file of the runtime, named as an #include names it, with the files that it includes in
 * their places. It skips those in `pasted`, and adds to that. */
void paste_header(Text *out, const char *name, bool guarded, Names *pasted);

/* NAME_sweep.h. */
void paste_sweep(Text *out, const char *name, LayerUse use);
/* soft/library.c, which is what Python calls. */
void paste_library(Text *out);

#endif
