/* Gradient descent on a theory, a batch at a time. */
#ifndef THEORY_TRAINING_H
#define THEORY_TRAINING_H

#include "nn/optimiser.h"
#include "theory/loss.h"

/* All doubles, so that they can be saved as one array. */
typedef struct {
    double step;         /* taken so far */
    double satisfaction; /* with batches, the mean of those since the last sample */
    double seconds;
} Sample;

/* Zero is a theory that has not been trained. */
typedef struct {
    uint64_t steps, epochs; /* done */
    double seconds;
    VEC(Sample) samples; /* a few hundred, evenly spaced */
} History;

/* One run. Zero is empty. */
typedef struct {
    ltlfc_training settings;
    uint64_t seed;
    uint64_t steps; /* in the whole run */
    Batches batches;
    Loss loss;
    Adam adam;
    RmsProp rmsprop;
    History history;
    double recent_sum; /* of the satisfactions since the last sample */
    size_t recent_count;
} Descent;

/* A theory with nothing to learn gets a run of no steps, and a note that says so. */
bool descent_init(Descent *descent, World *world, ltlfc_training settings, uint64_t seed,
                  Error *error);
void descent_free(Descent *descent);

/* Steps until the run ends, an interrupt arrives or `seconds` have passed. Shows its progress. */
bool descent_run(Descent *descent, double seconds, Error *error);

#endif
