/* Predictions against the truth. */
#ifndef TRAIN_SCORE_H
#define TRAIN_SCORE_H

#include "train/predict.h"

/* From 0 to 1, or NAN where there is nothing to measure. */
typedef struct {
    double sequences;
    double images; /* under the declared names; an image of Booleans must have them all right */
    double images_up_to_maps; /* under the best of the spec's maps, if it has any */
} Accuracy;

Accuracy score_accuracy(const Predictions *predictions, const TestSet *test);

/* The share of the test's labelled frames that the predictions by step read rightly, in sequences
 * that have a label. NAN if there are none. */
double score_decoded(const Predictions *predictions, const TestSet *test);

/* How much the network's readings say of the symbols that the spec makes of them, in nats a frame:
 * the mean of posterior x log(p / mean p). It needs no truth, but predictions by step under a
 * condition. It is 0 for a network that ignores its input. */
double score_information(const Predictions *predictions, const Dataset *data);

/* One classifier's counts; release with free. For exclusive symbols they are [true symbol]
 * [predicted symbol], and for Booleans [symbol][true value][predicted value]. */
uint64_t *score_confusion(const Predictions *predictions, const TestSet *test, uint32_t classifier);

#endif
