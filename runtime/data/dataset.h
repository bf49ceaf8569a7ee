/* Labelled sequences of inputs: all that a learner sees. An input is called an image whatever it
 * is. */
#ifndef DATA_DATASET_H
#define DATA_DATASET_H

#include "data/samples.h"
#include "ltlfc_runtime.h"

enum { MAX_SEQUENCE_LENGTH = 100000, MAX_FRAMES = 100000000 };

#define NO_LABEL UINT32_MAX

/* What an image shows: a symbol's number, or for Booleans a bit for each symbol that holds. */
typedef uint64_t Reading;

typedef struct {
    uint32_t image; /* in a data set's table */
    uint32_t classifier;
    Reading reading;
} ImageLabel;

typedef VEC(ImageLabel) ImageLabels;

typedef struct {
    uint32_t first; /* its frames are [length][streams], from this one */
    uint32_t length;
    bool accepted;
    bool unlabelled; /* then `accepted` means nothing */
} Sequence;

/* What is known of the automaton after a step; NO_LABEL where nothing is. */
typedef struct {
    uint32_t verdict; /* 1 if the trace so far is accepted, else 0 */
    uint32_t state;
} Mark;

/* Zero is empty. A sequence's first step is number first / streams. */
typedef struct {
    Samples images;       /* the table: each image once, however many frames show it */
    VEC(uint32_t) frames; /* numbers in the table */
    VEC(Sequence) sequences;
    VEC(uint32_t) givens; /* [step][the spec's givens]: their values */
    VEC(Mark) marks;      /* by step, or none at all */
    ImageLabels labels;   /* those that the learner may use; usually none */
} Dataset;

/* A test set with what its images really show. That is for scoring, so it is no part of the
 * Dataset. `truth` may be empty, and may name images that are in no sequence. */
typedef struct {
    Dataset data;
    ImageLabels truth;
} TestSet;

/* The most steps in a sequence. */
uint32_t dataset_longest(const Dataset *data);

/* Appends one of `from`'s sequences to a set that has the same table of images. */
void dataset_copy_sequence(Dataset *to, const Dataset *from, size_t sequence,
                           const ltlfc_spec *spec);

/* For each frame, the number of its label among these, or NO_LABEL. Release with free. */
uint32_t *labels_by_frame(const Dataset *data, const ImageLabels *labels, const ltlfc_spec *spec);

void dataset_free(Dataset *data);
void test_set_free(TestSet *test);

#endif
