/* A trained theory as a safetensors file: its weights, how it reads its inputs, and its whole text.
 */
#ifndef THEORY_SAVED_H
#define THEORY_SAVED_H

#include "theory/weights.h"

bool theory_save(const Weights *weights, const char *path, Error *error);

/* Into an empty file, which the caller frees even on failure. Its "theory" is then the text. */
bool theory_open(TensorFile *file, const char *path, Error *error);
/* Before any row is read: the features, shapes and standardisation that the weights were fitted to.
 */
bool theory_load_inputs(Data *data, const TensorFile *file, Error *error);
/* The file needs this theory's learned symbols, in the same shapes, and its learned constants, in
 * any order. Facts, rules and fixed vectors may differ, which is noted on standard error. */
bool theory_load_weights(Weights *weights, const TensorFile *file, Error *error);

#endif
