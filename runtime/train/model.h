/* What training produces: a network for each classifier of a spec. */
#ifndef TRAIN_MODEL_H
#define TRAIN_MODEL_H

#include "data/dataset.h"
#include "nn/lstm.h"
#include "nn/net.h"

/* What judges a sequence from its symbols: the spec, or the purely neural baseline. */
typedef enum { HEAD_AUTOMATON, HEAD_LSTM } HeadKind;

typedef struct {
    const ltlfc_spec *spec;
    Shape shape;
    PixelScale pixels;
    HeadKind head;
    Lstm lstm;
    Net **nets;      /* by classifier */
    size_t *offsets; /* of each classifier's parameters; one more gives the LSTM's */
    size_t parameter_count;
    float *parameters;
} Model;

/* The parameters start at zero. Release the model even after a failure. */
bool model_init(Model *model, const ltlfc_spec *spec, Shape shape, PixelScale pixels, HeadKind head,
                Error *error);
void model_free(Model *model);

/* Draws fresh values for a block that is laid out like the model's parameters. */
void model_randomise(const Model *model, float *parameters, Random *random);

/* The scale that gives the frames' pixels mean 0 and deviation 1. */
PixelScale measure_pixels(const Dataset *data);

/* Turns [rows][symbols] logits into probabilities in place. They stay just clear of 0 and 1, so
 * that no sequence is ever impossible and a confident mistake keeps its gradient. */
void classifier_activate(const ltlfc_classifier *classifier, float *values, size_t rows);

/* The likeliest reading of one image. */
Reading classifier_decode(const ltlfc_classifier *classifier, const float *probs);

#endif
