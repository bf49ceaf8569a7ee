/* From the symbol probabilities of frames to the labels of sequences, and back: through the
 * automaton, or through the baseline's LSTM. One for each thread. */
#ifndef TRAIN_HEAD_H
#define TRAIN_HEAD_H

#include "train/model.h"

enum { HEAD_BATCH = 32 };

/* Up to HEAD_BATCH sequences. Frame f is row rows[f] of its classifier's table. */
typedef struct {
    const Sequence *sequences;
    size_t count;
    const uint32_t *rows;
} HeadBatch;

typedef struct {
    const Model *model;
    const ltlfc_engine *engine;
    /* Of rejection, then acceptance: forward writes the first, and backward reads the second. */
    float log_probs[HEAD_BATCH * 2], grad_log_probs[HEAD_BATCH * 2];
    HeadBatch batch;
    int32_t lengths[HEAD_BATCH];
    size_t steps;
    float *probs, *grad_probs; /* [sequence][steps][width] */
    void *workspace;
} Head;

/* For the sequences of this data set. Release the head even after a failure. */
bool head_init(Head *head, const Model *model, const ltlfc_engine *engine, const Dataset *data,
               Error *error);
void head_free(Head *head);

/* `tables` holds [row][symbol] for each classifier; `parameters` is laid out like the model's. */
void head_forward(Head *head, const float *parameters, HeadBatch batch, float *const *tables);

/* Overwrites the batch's rows of `grad_tables`, and adds to `gradient`. */
void head_backward(Head *head, const float *parameters, float *const *grad_tables, float *gradient);

#endif
