/* What one run of training is given. */
#ifndef TRAIN_LESSON_H
#define TRAIN_LESSON_H

#include "train/compute.h"
#include "train/model.h"
#include "train/recipe.h"

/* All that a learner can reach. It keeps these pointers. */
typedef struct {
    Model *model;
    const Dataset *data;
    const Situation *situation;
    const Recipe *recipe;
    const Compute *compute;
} Lesson;

#endif
