/* A model run over a data set. */
#ifndef TRAIN_PREDICT_H
#define TRAIN_PREDICT_H

#include "train/compute.h"
#include "train/model.h"

/* Zero is empty. */
typedef struct {
    const ltlfc_spec *spec;
    float
        *acceptance; /* for each sequence, its probability; the verdict is whether it passes 0.5 */
    float **symbols; /* for each classifier, [image][symbol] */
} Predictions;

/* Classifies, once each, the images that a frame or one of the `labelled` (optional) shows, then
 * judges the sequences. Release the predictions even after a failure. */
bool predict(const Model *model, const Compute *compute, const Dataset *data,
             const ImageLabels *labelled, Predictions *predictions, Error *error);

/* The probability of each symbol in one image. */
static inline const float *predicted_symbols(const Predictions *predictions, uint32_t classifier,
                                             uint32_t image) {
    size_t symbols = predictions->spec->classifiers[classifier].symbol_count;
    return predictions->symbols[classifier] + image * symbols;
}

void predictions_free(Predictions *predictions);

#endif
