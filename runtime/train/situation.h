/* What a training set offers a learner, which decides how a recipe goes about it. */
#ifndef TRAIN_SITUATION_H
#define TRAIN_SITUATION_H

#include "train/compute.h"
#include "train/model.h"

typedef struct {
    size_t sequences, accepted, rejected; /* the others have no label */
    size_t steps, frames, known_frames;
    size_t labels, marks;
    size_t symbols;      /* of all classifiers */
    size_t most_symbols; /* that one reading tells apart: two for a Boolean */
    size_t parameters;   /* of the largest network */
    bool images;         /* else signals or vectors */
    bool bytes;          /* images whose values run from black to white */
    bool windows;        /* signals */
    bool dense;          /* as windows_are_dense */
    bool givens;
    bool can_align; /* the head is an automaton with exact posteriors */
} Situation;

Situation situation_of(const Model *model, const Dataset *data, const Compute *compute);

/* Whether nearly all sequences that have a label have this one. */
bool mostly_labelled(const Situation *situation, bool accepted);

/* Whether nearly every frame has a label of its own. */
bool is_supervised(const Situation *situation);

/* Whether the labelled images alone can teach each symbol, and do more than name it. */
bool has_teaching_labels(const Situation *situation);

/* Whether some labelled sequences can be spared, to judge restarts by. */
bool can_hold_back(const Situation *situation);

/* Whether one misread step in a sequence is to be expected even of a good network. */
bool has_long_sequences(const Situation *situation);

#endif
