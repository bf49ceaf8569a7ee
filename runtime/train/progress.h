/* How a run is going, on standard error: a bar on a terminal, and a line an epoch in a pipe. */
#ifndef TRAIN_PROGRESS_H
#define TRAIN_PROGRESS_H

#include "train/bar.h"
#include "train/training.h"

typedef struct {
    const Training *training;
    Bar bar;
    bool raced; /* when the present epoch began */
} Progress;

/* Describes the data and the recipe, and warns of labels that can teach little. */
Progress progress_begin(const Training *training);
/* `done` is the share of the present epoch. */
void progress_step(Progress *progress, double done);
void progress_epoch(Progress *progress);
/* Clears the bar. */
void progress_end(const Progress *progress);

#endif
