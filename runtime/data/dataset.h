/* Labelled sequences of images: all that a learner sees. */
#ifndef DATA_DATASET_H
#define DATA_DATASET_H

#include "base/memory.h"
#include "ltlfc_runtime.h"
#include "nn/shape.h"

enum {
    MAX_IMAGE_SIDE = 512,
    MAX_SEQUENCE_LENGTH = 100000,
    MAX_FRAMES = 100000000,
    MAX_BOOLEANS = 64, /* in a trainer's spec, so that a Reading holds them all */
};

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
} Sequence;

/* Zero is empty. Set the shape before adding an image. */
typedef struct {
    Shape shape;
    VEC(const uint8_t *) images; /* the table: each image once, however many frames show it */
    VEC(uint32_t) frames;        /* numbers in the table */
    VEC(Sequence) sequences;
    ImageLabels given;     /* the few image labels that the learner may use; usually none */
    VEC(uint8_t *) blocks; /* own the pixels */
    size_t room;           /* images that the last block has yet to hold */
} Dataset;

/* A test set with what its images really show. That is for scoring, so it is no part of the
 * Dataset. `truth` may be empty, and may name images that are in no sequence. */
typedef struct {
    Dataset data;
    ImageLabels truth;
} TestSet;

/* Adds a black image at the end of the table and returns its pixels, which never move. */
uint8_t *dataset_add_image(Dataset *data, Error *error);

/* The most steps in a sequence. */
uint32_t dataset_longest(const Dataset *data);

void dataset_free(Dataset *data);
void test_set_free(TestSet *test);

#endif
