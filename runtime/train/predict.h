/* A model run over a data set. */
#ifndef TRAIN_PREDICT_H
#define TRAIN_PREDICT_H

#include "train/compute.h"
#include "train/model.h"

typedef enum {
    GIVEN_NOTHING,    /* each step as the network reads it */
    GIVEN_ACCEPTANCE, /* given that the spec holds */
    GIVEN_LABEL,      /* given each sequence's label, or acceptance if it has none */
} Condition;

/* Zero asks for the symbols of images and the verdicts of sequences. */
typedef struct {
    float stay;
    const ImageLabels *labelled; /* more images to classify */
    bool steps;                  /* also fill in the predictions by step */
    Condition condition;         /* of those */
} Request;

/* Zero is empty. */
typedef struct {
    const ltlfc_spec *spec;
    float *log_probs; /* [sequence][2]: rejection, acceptance */
    float **symbols;  /* for each classifier, [image][symbol] */
    /* By step, if asked for. */
    float *columns; /* [step][width]: each symbol's probability */
    Reading
        *readings;    /* by frame: the likeliest; under a condition, those of the likeliest trace */
    float *so_far;    /* the probability that the trace is accepted if it ends there; under a
                         condition, 1 or 0 as the likeliest trace is */
    bool *impossible; /* by sequence: no trace meets the condition, so it was dropped */
} Predictions;

/* Classifies, once each, the images that a frame shows, then judges the sequences. Release the
 * predictions even after a failure. */
bool predict(const Model *model, const Compute *compute, const Dataset *data, Request request,
             Predictions *predictions, Error *error);

/* Whether the head is an automaton with exact posteriors, as a condition needs. */
bool can_decode(const Model *model, const Compute *compute);

/* The verdict is whether it passes 0.5. */
float predicted_acceptance(const Predictions *predictions, size_t sequence);

/* The probability of each symbol in one image. */
static inline const float *predicted_symbols(const Predictions *predictions, uint32_t classifier,
                                             uint32_t image) {
    size_t symbols = predictions->spec->classifiers[classifier].symbol_count;
    return predictions->symbols[classifier] + image * symbols;
}

/* The likeliest of the readings that a stream can have. */
Reading predicted_reading(const Predictions *predictions, uint32_t stream, uint32_t image);

void predictions_free(Predictions *predictions);

#endif
