/* Gradient descent on the whole theory at each step. */
#ifndef THEORY_TRAINING_H
#define THEORY_TRAINING_H

#include "theory/grounding.h"

typedef struct {
    uint32_t step; /* taken so far */
    float satisfaction;
    double seconds;
} Sample;

/* Zero is a theory that has not been trained. */
typedef struct {
    uint32_t steps;
    double seconds;
    VEC(Sample) samples; /* a few hundred at most, evenly spaced, from the start to the end */
} History;

/* `progress` is optional. */
bool theory_train(Grounding *grounding, const ltlfc_training *training, FILE *progress,
                  History *history, Error *error);

#endif
