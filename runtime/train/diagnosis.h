/* Whether a finished run has learned anything, and if not, what to try. */
#ifndef TRAIN_DIAGNOSIS_H
#define TRAIN_DIAGNOSIS_H

#include "train/training.h"

/* Zero is empty. Each finding is a few sentences: the sign, its likely cause and a remedy. */
typedef struct {
    VEC(const char *) findings;
    const char *note; /* advice for a run that went well, or NULL */
    Arena arena;
} Diagnosis;

/* After the last training_test, which gave `accuracy`. */
bool diagnose(const Training *training, Accuracy accuracy, Diagnosis *diagnosis, Error *error);
void diagnosis_free(Diagnosis *diagnosis);

#endif
