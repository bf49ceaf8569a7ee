/* What a recipe asks of each step. `progress` goes from 0 to 1 over the run. */
#ifndef TRAIN_SCHEDULE_H
#define TRAIN_SCHEDULE_H

#include "train/recipe.h"
#include "train/terms.h"

/* All that a schedule depends on. */
typedef struct {
    const Recipe *recipe;
    const Situation *situation;
    HeadKind head;
} Course;

float schedule_rate(const Recipe *recipe, double progress);
Objective schedule_objective(Course course, uint64_t restart, double progress);

/* Has every term that schedule_objective ever gives. */
Objective schedule_widest(Course course);

/* A restart's loss is multiplied by this before it is compared with the others'. */
double schedule_handicap(Course course, uint64_t restart);

/* After this many epochs only the best restart goes on. */
uint64_t schedule_race_epochs(const Recipe *recipe, const Situation *situation);

/* How many labelled images join each of an epoch's steps, besides those among its frames. */
size_t schedule_labels(const Situation *situation, size_t steps);

#endif
