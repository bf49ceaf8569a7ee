/* A grounded theory as a safetensors file: its weights, and its whole text among the metadata. */
#ifndef THEORY_SAVED_H
#define THEORY_SAVED_H

#include "theory/grounding.h"

bool theory_save(const Grounding *grounding, const char *path, Error *error);
/* The file needs this theory's learned symbols, in the same shapes, and its learned constants, in
 * any order. Facts, rules and fixed vectors may differ, which is noted on standard error. */
bool theory_load(Grounding *grounding, const char *path, Error *error);
/* Appends the text of the theory in the file. */
bool theory_load_text(Text *out, const char *path, Error *error);

#endif
