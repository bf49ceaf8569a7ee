/* Gradient descent on a model, from the labels of sequences and of steps. */
#ifndef TRAIN_LEARNER_H
#define TRAIN_LEARNER_H

#include "train/lesson.h"

typedef struct Learner Learner;

/* One epoch on the training set. */
typedef struct {
    /* The first two are the best restart's means over the labelled sequences, as each was met. */
    double loss, accuracy;
    double images, seconds; /* of the training steps of all restarts */
    bool abandoned;
} Pass;

/* Called between steps with the share of the epoch that is done. False abandons the epoch. */
typedef bool StepCallback(void *context, double done);

/* Gives the model fresh parameters. */
Learner *learner_new(Lesson lesson, Error *error);
void learner_free(Learner *learner);

/* Makes every restart begin from the model's present parameters instead of fresh ones. */
void learner_adopt_model(Learner *learner);

/* Whether several restarts will take the next epoch. */
bool learner_is_racing(const Learner *learner);

/* Runs an epoch, counted from 0, and leaves the best restart's parameters in the model. After an
 * abandoned epoch the model is usable, but the state is not one to resume from. */
bool learner_run_epoch(Learner *learner, uint64_t epoch, StepCallback *callback, void *context,
                       Pass *pass, Error *error);

typedef enum { STATE_F32, STATE_F64, STATE_U64 } StateType;

typedef struct {
    char name[48];
    StateType type;
    size_t count;
    void *values;
} StateArray;

typedef VEC(StateArray) State;

/* Appends the arrays that, with the recipe, the data and the epoch's number, decide what the next
 * epoch does. They point into the learner: read them to save it, write them to restore it. Random
 * generators are not among them, as each epoch derives its own from the seed. */
void learner_state(Learner *learner, State *state);

#endif
