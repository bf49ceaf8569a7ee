/* What training produces: a network for each classifier of a spec. */
#ifndef TRAIN_MODEL_H
#define TRAIN_MODEL_H

#include "data/dataset.h"
#include "data/sources.h"
#include "nn/lstm.h"
#include "nn/net.h"

/* What judges a sequence from its symbols: the spec, or the purely neural baseline. */
typedef enum { HEAD_AUTOMATON, HEAD_LSTM } HeadKind;

/* From files to what the networks see. */
typedef struct {
    InputSource source;
    Shape shape;
    InputFormat format;
} Preprocessing;

void preprocessing_free(Preprocessing *input);

typedef struct {
    const ltlfc_spec *spec;
    Preprocessing input;
    HeadKind head;
    Lstm lstm;
    Net **nets;      /* by classifier */
    size_t *offsets; /* of each classifier's parameters; one more gives the LSTM's */
    size_t parameter_count;
    float *parameters;
} Model;

/* Copies `input`. `net`, optional, is the layer list for a trainer that was built with none. The
 * parameters start at zero. Release the model even after a failure. */
bool model_init(Model *model, const ltlfc_spec *spec, const Preprocessing *input, const char *net,
                HeadKind head, Error *error);
void model_free(Model *model);

/* Draws fresh values for a block that is laid out like the model's parameters. */
void model_randomise(const Model *model, float *parameters, Random *random);

/* Turns [rows][symbols] logits into probabilities in place, through term_clamp. */
void classifier_activate(const ltlfc_classifier *classifier, float *values, size_t rows);

/* The likeliest reading of one image. */
Reading classifier_decode(const ltlfc_classifier *classifier, const float *probs);

#endif
