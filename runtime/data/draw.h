/* Benchmarks made from a spec: traces are drawn, labelled by the automaton and rendered as images.
 * This is the only place, besides scoring, where an image's class is known. */
#ifndef DATA_DRAW_H
#define DATA_DRAW_H

#include "base/options.h"
#include "data/dataset.h"

typedef enum { SAMPLING_BALANCED, SAMPLING_UNIFORM, SAMPLING_ALL } Sampling;

enum { DRAW_OPTION_COUNT = 10 };

/* Zero gives the defaults. */
typedef struct {
    const char *images; /* an IDX folder, or NULL for the built-in shapes */
    const char *lengths, *classes, *frequencies;
    int sampling;
    uint64_t sequences, test_sequences, labelled;
    uint64_t split; /* the percentage of the listed traces that is for training alone */
    bool swap_images;
    bool given; /* whether any of these options appeared */
    Option table[DRAW_OPTION_COUNT + 1];
} DrawOptions;

/* The table that fills in `options`, for a CommandLine. */
const Option *draw_option_table(DrawOptions *options);

/* Gives the training and test sets, which share no image. `train_truth`, optional, receives what
 * the training images show. Release all three, even after a failure. */
bool draw_sets(const ltlfc_spec *spec, const DrawOptions *options, uint64_t seed, Dataset *train,
               ImageLabels *train_truth, TestSet *test, Error *error);

#endif
