/* The boundary between the recipes, which decide what a training step is, and the hardware that
 * takes it: gathering, distortion, the networks, the automaton, the loss and Adam. */
#ifndef TRAIN_STEPPER_H
#define TRAIN_STEPPER_H

#include "data/augment.h"
#include "nn/optimiser.h"
#include "train/compute.h"
#include "train/model.h"
#include "train/terms.h"

/* Its inputs are numbered: the frames of each sequence in turn, and then the labels. */
typedef struct {
    const uint32_t *sequences; /* numbers in the data set */
    size_t sequence_count;
    const uint32_t *labels; /* numbers among the data set's labels */
    size_t label_count;
    uint64_t seed; /* input i is distorted with random_seeded(seed, i) */
} Batch;

/* Sums over the steps taken. */
typedef struct {
    double loss;       /* of each labelled sequence's label, unweighted */
    double right;      /* labelled sequences whose label is the likelier one */
    double label_loss; /* of each step's mean over its labels, plus that over its marks */
    double inputs;
} Outcome;

/* One start of the descent. */
typedef struct {
    float *parameters; /* laid out like the model's */
    Adam adam;
    Outcome outcome;
} Restart;

/* What one restart does with a batch. */
typedef struct {
    size_t restart;
    Objective objective;
    float rate;
} Move;

/* It outlives the stepper. */
typedef struct {
    const Model *model;
    const Dataset *data;
    const Compute *compute;
    const uint32_t *known; /* for each frame, the number of its label, or NO_LABEL; may be NULL */
    Restart *restarts;
    size_t restart_count;
    size_t most_sequences, most_labels; /* in a batch */
    Objective widest; /* has every term and distortion that any move will have, and their stay */
} StepperSetup;

/* An epoch is `load`, any number of `step`, and `collect`. Between the first and the last the
 * restarts belong to the stepper, which may work on copies and ahead of its caller. */
struct ltlfc_stepper {
    void *(*create)(const StepperSetup *setup, Error *error);
    bool (*load)(void *self, Error *error);
    /* Steps each move's restart by Adam, and adds to its outcome. The arguments need not outlive
     * the call. */
    bool (*step)(void *self, Batch batch, const Move *moves, size_t move_count, Error *error);
    bool (*collect)(void *self, Error *error);
    void (*destroy)(void *self);
};

extern const ltlfc_stepper CPU_STEPPER;

static inline const ltlfc_stepper *stepper_for(const Compute *compute) {
    return compute->gpu ? compute->gpu : &CPU_STEPPER;
}

/* The limits within which an objective distorts each image. */
Augmentation image_distortion(const Preprocessing *input, Objective objective);

#endif
