/* The groundings that have no weights. They work on vectors as they are, never standardised. */
#ifndef THEORY_FIXED_H
#define THEORY_FIXED_H

#include "theory/table.h"

/* For given, cosine and equal; and for sum, distance and arithmetic. */
extern const Grounding FIXED_PREDICATE, FIXED_FUNCTION;

float fixed_truth(const Table *predicate, const uint32_t *rows);
double vector_distance(const float *x, const float *y, size_t width);

#endif
