/* How restarts are compared, on training data alone. */
#ifndef TRAIN_RACE_H
#define TRAIN_RACE_H

#include "train/lesson.h"

/* Restarts that learn from verdicts differ in how closely they can fit what they see, so they are
 * judged on sequences that they are not shown until the race is over. Those that align are judged
 * on what they see, by score_information. Zero is empty: the training loss decides. */
typedef struct {
    Dataset trial;
    bool *held_back; /* by sequence of the training set; NULL if none is */
} Race;

Race race_new(const Lesson *lesson);
void race_free(Race *race);

/* Of the lesson's model as it stands. Lower is better. */
bool race_loss(const Race *race, const Lesson *lesson, double *loss, Error *error);

/* An even spread of the labelled sequences that has about `frames` frames at most. It borrows the
 * images. `taken`, optional, marks them by sequence. */
Dataset spread_of(const Dataset *data, const ltlfc_spec *spec, size_t frames, bool *taken);

#endif
