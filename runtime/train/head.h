/* From the symbol probabilities of frames to what they say of sequences, and back: through the
 * automaton, or through the baseline's LSTM. One for each thread. */
#ifndef TRAIN_HEAD_H
#define TRAIN_HEAD_H

#include "train/model.h"

enum { HEAD_BATCH = 32 };

/* A sequence of the data set. Its frame f is row rows[f] of its classifier's table. */
typedef struct {
    Sequence sequence;
    const uint32_t *rows;
} Strand;

typedef struct {
    const Model *model;
    const ltlfc_engine *engine;
    const Dataset *data;
    size_t most_sequences; /* in a batch; head_init may lower it */
    float stay;
    bool asks[LTLFC_SAMPLE + 1]; /* the questions, besides the outcome, that will be put */
} HeadSetup;

typedef struct {
    HeadSetup setup;
    /* The batch in hand. */
    const Strand *strands;
    size_t count, steps;
    int32_t lengths[HEAD_BATCH];
    uint8_t outcomes[HEAD_BATCH]; /* that a posterior or a decoding is given; the labels at first */
    /* Of rejection, then acceptance: head_judge writes the first, and its gradient reads the
     * second. */
    float log_probs[HEAD_BATCH * 2], grad_log_probs[HEAD_BATCH * 2];
    float *probs, *grad_probs, *spare; /* [sequence][steps][width] */
    float *result, *grad_result;       /* of the latest question, laid out as ltlfc_query says */
    int32_t *values;
    void *workspace;
} Head;

/* Release the head even after a failure. */
bool head_init(Head *head, HeadSetup setup, Error *error);
void head_free(Head *head);

/* Takes a batch. `tables` holds [row][symbol] for each classifier. */
void head_load(Head *head, const Strand *strands, size_t count, float *const *tables);

/* `parameters` is laid out like the model's. */
void head_judge(Head *head, const float *parameters);
/* Follows head_judge. Overwrites grad_probs, and adds to `gradient`. */
void head_judge_gradient(Head *head, const float *parameters, float *gradient);

/* Leaves the answer in `result` or `values`. */
void head_ask(Head *head, ltlfc_question question);

/* These add a term's gradient to grad_probs; see Objective. `weight` is that of one mark or step.
 * The first returns its loss, unweighted. */
double head_add_marks(Head *head, float weight);
void head_add_alignment(Head *head, float *const *tempered_tables, float weight);

/* Turns grad_probs into the gradient by the batch's rows of `tables`, which it overwrites. */
void head_unload(const Head *head, float *const *tables, float *const *grad_tables);

#endif
