/* A question to a layer about a batch of sequences. C99. */
#ifndef LTLFC_QUERY_H
#define LTLFC_QUERY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    LTLFC_OUTCOME,   /* log_probs alone */
    LTLFC_PREFIXES,  /* result [batch][steps][2]: log_probs after each step */
    LTLFC_STATES,    /* result [batch][steps][states]: their log-probabilities after each step */
    LTLFC_POSTERIOR, /* result [batch][steps][columns]: probabilities, given the outcome */
    LTLFC_DECODE,    /* values [batch][steps][variables]: the likeliest trace with the outcome */
    LTLFC_SAMPLE     /* values: a trace with the outcome, drawn by its probability */
} ltlfc_question;

/* What the columns hold. Logits go through a softmax for a `oneof` and a sigmoid for a Boolean. */
typedef enum { LTLFC_PROBS, LTLFC_LOG_PROBS, LTLFC_LOGITS } ltlfc_inputs;

/* Start from zeros, and set what the question needs. After a sequence's end, and where the outcome
 * is impossible, results are 0 and values are -1. */
typedef struct {
    ltlfc_question question;
    ltlfc_inputs inputs;
    float stay;   /* the odds that a learned variable keeps its value, up to 1; 0 for no prior */
    bool rounded; /* x was rounded coarsely: a total weight other than 1 is divided out */
    size_t batch, steps;
    const float *x;          /* [batch][steps][columns] */
    const int32_t *lengths;  /* [batch]; NULL if all are `steps` */
    const uint8_t *accepted; /* [batch]: the outcome, 0 or 1; NULL if all are accepted */
    uint64_t seed;           /* a sample depends on this and on its row's number, */
    size_t first_row;        /* which counts from here */

    float *log_probs; /* [batch][2]: rejection, acceptance. May be NULL; decoding leaves it alone */
    float *result;
    int32_t *values;

    const float *grad_result; /* for a gradient: that of the result, or of log_probs for OUTCOME */
    float *grad_x;            /* and where that of x goes */
} ltlfc_query;

#endif
