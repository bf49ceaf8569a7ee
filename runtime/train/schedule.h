/* What a recipe asks of each step. `progress` goes from 0 to 1 over the run. */
#ifndef TRAIN_SCHEDULE_H
#define TRAIN_SCHEDULE_H

#include "train/recipe.h"
#include "train/step.h"

float schedule_rate(const Recipe *recipe, double progress);
Objective schedule_objective(const Recipe *recipe, HeadKind head, uint64_t restart,
                             double progress);

/* A restart's training loss is multiplied by this before it is compared with the others'. */
double schedule_handicap(const Recipe *recipe, uint64_t restart);

/* After this many epochs only the best restart goes on. */
uint64_t schedule_race_epochs(const Recipe *recipe);

#endif
