/* The gradient of one batch. Each thread takes a share of the sequences all the way through the
 * networks, the head and back, reading the images where they lie. */
#ifndef TRAIN_STEP_H
#define TRAIN_STEP_H

#include "train/compute.h"
#include "train/model.h"

/* What is minimised. A weight of 0 leaves its term out. */
typedef struct {
    bool linear;        /* 1 - P(label), as in the paper, in place of -log P(label) */
    float augmentation; /* as a multiple of the usual distortion */
    float balance, self_training, alignment; /* see terms.h */
} Objective;

typedef struct {
    const uint32_t *sequences; /* numbers in the data set */
    size_t sequence_count;
    const ImageLabel *labels;
    size_t label_count;
    uint64_t seed; /* of the distortions */
} Batch;

typedef struct {
    double loss;       /* of the sequences' labels, summed */
    double label_loss; /* of the images' labels, as a mean */
    size_t right, images;
} Outcome;

typedef struct Stepper Stepper;

/* For batches up to the size of `largest`, of which only the counts matter. */
Stepper *stepper_new(const Model *model, const Dataset *data, const Compute *compute, Batch largest,
                     bool augmented, Error *error);
void stepper_free(Stepper *stepper);

/* Overwrites `gradient`. It and `parameters` are laid out like the model's. */
Outcome stepper_run(Stepper *stepper, const float *parameters, Batch batch, Objective objective,
                    float *gradient);

#endif
