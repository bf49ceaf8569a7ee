/* The part of the runtime that a trainer uses, found as a linker would find it, but from the
 * sources: the answer must hold for any machine that they are compiled on. */
#ifndef EMIT_NEEDED_H
#define EMIT_NEEDED_H

#include "base/bundle.h"

/* A flag for each of EMBEDDED_FILES: whether the trainer's own files lead to it, by including it or
 * by naming what it defines. Release with free. */
bool *find_needed_files(const Bundle *own);

#endif
