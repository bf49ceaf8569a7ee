/* Adam and RMSProp. Their whole state is in the open, so that a run can be saved and resumed. */
#ifndef NN_OPTIMISER_H
#define NN_OPTIMISER_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    float beta1, beta2, epsilon; /* 0.9, 0.999 and 1e-8 unless changed */
    size_t count;
    uint64_t steps;        /* taken so far */
    float *first, *second; /* the moments: `count` each */
    float decay;           /* of the weights; 0 unless changed */
} Adam;

bool adam_init(Adam *adam, size_t count, Error *error);
/* As torch.optim.AdamW. */
void adam_step(Adam *adam, float *parameters, const float *gradient, float rate);
/* For a step that is taken elsewhere: counts it, and gives the numbers with which each
 * parameter falls by rate * first / (sqrt(second) + epsilon), and by `shrink` of itself. */
typedef struct {
    float rate, epsilon, shrink;
} AdamStride;
AdamStride adam_advance(Adam *adam, float rate);
void adam_free(Adam *adam);

typedef struct {
    float decay, epsilon; /* 0.9 and 1e-10 unless changed */
    size_t count;
    float *second;
} RmsProp;

/* The second moment starts at `initial_second`: 1 in TensorFlow 1, 0 in PyTorch. */
bool rmsprop_init(RmsProp *rmsprop, size_t count, float initial_second, Error *error);
/* As in TensorFlow 1: a parameter falls by rate * gradient / sqrt(second + epsilon). */
void rmsprop_step(RmsProp *rmsprop, float *parameters, const float *gradient, float rate);
void rmsprop_free(RmsProp *rmsprop);

/* Adds one thread's gradient to `total`, and leaves zeros in `part` for the next step. */
void gradient_collect(float *total, float *part, size_t count);

#endif
