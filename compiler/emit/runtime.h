/* The runtime that is built into ltlfc, as files to put beside a generated trainer. */
#ifndef EMIT_RUNTIME_H
#define EMIT_RUNTIME_H

#include "base/bundle.h"

#define RUNTIME_ARCHIVE "libltlfc_runtime.a"

/* Its headers, and its archive as compiled for the machine that ltlfc was built for. */
void bundle_add_compiled_runtime(Bundle *bundle);
/* Its headers and sources. */
void bundle_add_runtime_sources(Bundle *bundle);
/* Makes a trainer's own files into a folder that builds anywhere with `make`. */
void bundle_add_trainer_project(Bundle *bundle, const char *name);

#endif
