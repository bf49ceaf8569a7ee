/* One run of `train`: the data, the learner, and how it has done on the test set so far. */
#ifndef TRAIN_TRAINING_H
#define TRAIN_TRAINING_H

#include "train/learner.h"
#include "train/score.h"

/* All doubles, so that the history can be saved as one array. */
typedef struct {
    double loss, train_accuracy;
    Accuracy test;          /* NAN if the epoch was not tested */
    double images, seconds; /* of training steps */
} Epoch;

/* Zero is empty. */
typedef struct {
    /* The caller fills in these, and training_free releases them. */
    const ltlfc_spec *spec;
    Recipe recipe;
    Compute compute;
    int head;            /* a HeadKind */
    const char *net;     /* for a trainer built with no --net; NULL lets the input choose */
    uint64_t test_every; /* epochs; the last is always tested, and 0 means 1 */
    InputSource source;  /* of the two sets */
    Dataset train;
    TestSet test;
    Names test_names; /* of its sequences, unless they are drawn */
    /* training_begin makes these. */
    Model model;
    Situation situation;
    Learner *learner;
    uint64_t epochs_done;
    Epoch *history;          /* with room for recipe.epochs */
    Predictions predictions; /* on the test set, from the latest training_test */
} Training;

/* Completes the recipe, and makes the model: an untrained one, or a copy of `start`. */
bool training_begin(Training *training, const Model *start, Error *error);

/* Trains for an epoch and, unless the callback abandoned it, tests and adds to the history. */
bool training_run_epoch(Training *training, StepCallback *callback, void *context, Error *error);

/* In the training steps of the epochs done. */
double training_images_per_second(const Training *training);

/* Runs the model on the test set. The last time it also decodes the steps, where it can. */
bool training_test(Training *training, bool last, Accuracy *accuracy, Error *error);

/* Everything but the model that a run needs to go on from an epoch's end with the same bits as if
 * unbroken, given the same data, recipe and threads. Release with free(state.items). The array
 * "history" alone changes its count with recipe.epochs; only epochs_done rows of it matter. */
State training_state(Training *training);

void training_free(Training *training);

#endif
