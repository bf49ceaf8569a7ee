/* What gives a network's inputs mean 0 and deviation 1: one scale for bytes, and one for each
 * channel of floats. The formats made here own their channels. */
#ifndef DATA_STANDARD_H
#define DATA_STANDARD_H

#include "data/samples.h"

#include <jansson.h>

/* From an even spread of the `chosen` samples, or with NULL, of the first `count`. */
InputFormat standard_measure(const Samples *samples, const uint32_t *chosen, size_t count);

/* Bytes from 0 to 1, and floats as they are. */
InputFormat standard_identity(Shape shape, bool floats);

InputFormat standard_copy(InputFormat format, Shape shape);

/* The entries "mean" and "scale": numbers for bytes, and lists for floats. */
void standard_to_json(InputFormat format, Shape shape, json_t *object);
bool standard_from_json(const json_t *object, Shape shape, InputFormat *format);

void standard_free(InputFormat *format);

#endif
