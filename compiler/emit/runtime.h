/* The runtime that is built into ltlfc, as files to put beside a generated trainer. */
#ifndef EMIT_RUNTIME_H
#define EMIT_RUNTIME_H

#include "base/bundle.h"

#define RUNTIME_ARCHIVE "libltlfc_runtime.a"

/* The headers that a trainer's `own` files need, and the archive as compiled for the machine that
 * ltlfc was built for. False, with nothing added, if this ltlfc was built without the archive. */
bool bundle_add_compiled_runtime(Bundle *bundle, const Bundle *own);
/* The headers and sources that they need. */
void bundle_add_runtime_sources(Bundle *bundle, const Bundle *own);
/* Makes a trainer's own files into a folder that builds anywhere with `make`. */
void bundle_add_trainer_project(Bundle *bundle, const char *name);

#endif
