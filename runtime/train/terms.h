/* The loss of a training step, and its terms on one row: a classifier's probabilities for one
 * input. A Boolean counts as a classifier of its own, with two classes. This header is C and C++,
 * and needs nothing else, so that a GPU can compile it too. */
#ifndef TRAIN_TERMS_H
#define TRAIN_TERMS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* What is minimised. A weight of 0 leaves its term out. A frame whose reading is known takes part
 * in `labels` alone. */
typedef struct {
    float augmentation; /* as a multiple of the usual distortion of shapes, gains and offsets */
    float lighting;     /* the logarithm of the most by which an image is brightened or darkened */
    float stay;         /* the layer's, for every term that passes through the automaton; or 0 */

    float likelihood; /* the mean over the batch's sequences of -log P(label) */
    bool linear;      /* 1 - P(label) in its place, as in the paper */
    float marks;      /* the mean over the marks of -log P(a step's verdict, or its state) */

    /* The mean over the steps of the cross-entropy towards each symbol's probability given the
     * sequence's label, a fixed target that comes from rows passed through term_temper. Rejected
     * sequences take part only under a stay. */
    float alignment;
    float sharpness, alignment_rarity;

    float labels;  /* the mean over the known frames and the batch's labels; term_cross_entropy */
    float balance; /* for each classifier, the mean over its frames; term_balance */
    float self_training, self_training_rarity; /* likewise; term_self_training */
} Objective;

/* Probabilities stay just clear of 0 and 1, so that no sequence is ever impossible and a confident
 * mistake keeps its gradient. NAN passes, to be found in the loss. */
static inline float term_clamp(bool exclusive, float probability) {
    float least = exclusive ? 1e-9f : 1.0f / (1 << 23), most = exclusive ? 1 : 1 - least;
    return probability < least ? least : probability > most ? most : probability;
}

/* The probability of the other class of a Boolean; rounding may have brought a mean to 1. */
static inline float term_complement(float probability) {
    return fmaxf(1 - probability, 1.0f / (1 << 23));
}

static inline bool term_holds(bool exclusive, uint64_t reading, uint32_t symbol) {
    return exclusive ? symbol == reading : (reading >> symbol & 1) != 0;
}

/* A stream declared `like` another may lack some of its classifier's symbols, whose columns are
 * then LTLFC_NO_COLUMN. It shares out the probability of the others: this, or 0 if it lacks none.
 */
static inline float term_partial_total(uint32_t symbols, const uint32_t *columns,
                                       const float *row) {
    bool partial = false;
    float total = 0;
    for (uint32_t k = 0; k < symbols; k++) {
        partial |= columns[k] == UINT32_MAX;
        total += columns[k] == UINT32_MAX ? 0 : row[k];
    }
    return partial ? total : 0;
}

/* From a row to its stream's columns of a step, and the gradient back. */
static inline void term_fill_columns(uint32_t symbols, const uint32_t *columns, const float *row,
                                     float *step) {
    float total = term_partial_total(symbols, columns, row);
    for (uint32_t k = 0; k < symbols; k++)
        if (columns[k] != UINT32_MAX)
            step[columns[k]] = total > 0 ? row[k] / total : row[k];
}

static inline void term_unload_columns(uint32_t symbols, const uint32_t *columns, const float *row,
                                       const float *step, const float *grad_step, float *grad_row) {
    float total = term_partial_total(symbols, columns, row), through_total = 0;
    for (uint32_t k = 0; k < symbols && total > 0; k++)
        if (columns[k] != UINT32_MAX)
            through_total += step[columns[k]] * grad_step[columns[k]];
    for (uint32_t k = 0; k < symbols; k++)
        grad_row[k] = columns[k] == UINT32_MAX ? 0
                      : total > 0              ? (grad_step[columns[k]] - through_total) / total
                                               : grad_step[columns[k]];
}

/* With no stay, nearly any reading of a long sequence is rejected, so that label says nothing. */
static inline bool term_aligns(bool accepted, bool unlabelled, float stay) {
    return !unlabelled && (accepted || stay > 0);
}

/* The slope, by one column, of the cross-entropy towards its target. */
static inline float term_alignment(bool boolean, float probability, float target) {
    return (boolean ? (1 - target) / term_complement(probability) : 0) - target / probability;
}

/* The divergence of the batch's mean prediction from an even one keeps every symbol in use until
 * the labels have given each its meaning. This is its slope by one symbol's mean. */
static inline float term_balance(bool exclusive, uint32_t symbols, float mean) {
    return logf(mean / (exclusive ? 1 / (float)symbols : term_complement(mean)));
}

/* What a symbol's probability, or a Boolean's odds, is multiplied by so that a common symbol does
 * not swallow a rare one. `mean` is over the batch's frames. */
static inline float term_boost(bool exclusive, float mean, float rarity) {
    return powf((exclusive ? 1 : term_complement(mean)) / mean, rarity);
}

/* (probs x boost) ^ sharpness, as probabilities again. Neighbouring steps are not independent
 * evidence, so each must count for less than the network claims. */
static inline void term_temper(bool exclusive, uint32_t symbols, const float *probs,
                               const float *boost, float sharpness, float *tempered) {
    float total = 0;
    for (uint32_t k = 0; k < symbols; k++) {
        float other = exclusive ? 1 : term_complement(probs[k]);
        total += tempered[k] = powf(probs[k] * boost[k] / other, sharpness);
    }
    for (uint32_t k = 0; k < symbols; k++)
        tempered[k] = term_clamp(exclusive, tempered[k] / (exclusive ? total : 1 + tempered[k]));
}

/* What stands in for a tempered row where the reading is known. It is short of certain, as a label
 * may contradict the spec. */
static inline void term_temper_known(bool exclusive, uint32_t symbols, uint64_t reading,
                                     float *tempered) {
    float doubt = 1e-3f, others = exclusive ? (float)symbols - 1 : 1;
    for (uint32_t k = 0; k < symbols; k++)
        tempered[k] = term_holds(exclusive, reading, k) ? 1 - doubt : doubt / others;
}

/* Cross-entropy from the prediction on a distorted input to the symbol that the clean one shows,
 * where that is clear once boosted. Adds to the gradient. */
static inline void term_self_training(bool exclusive, uint32_t symbols, const float *clean,
                                      const float *boost, const float *probs, float weight,
                                      float *grad_logits) {
    float confident = 0.95f, total = 0;
    uint32_t top = 0;
    for (uint32_t k = 0; k < symbols && exclusive; k++) {
        total += clean[k] * boost[k];
        if (clean[k] * boost[k] > clean[top] * boost[top])
            top = k;
    }
    for (uint32_t k = 0; k < symbols; k++) {
        float odds = clean[exclusive ? top : k] * boost[exclusive ? top : k];
        float share = odds / (exclusive ? total : odds + term_complement(clean[k]));
        bool holds = exclusive ? k == top : share > confident;
        if (share > confident || (!exclusive && 1 - share > confident))
            grad_logits[k] += weight * (probs[k] - (holds ? 1.0f : 0.0f));
    }
}

/* Cross-entropy towards a known reading. Sets the gradient, and returns the loss unweighted. */
static inline float term_cross_entropy(bool exclusive, uint32_t symbols, const float *probs,
                                       uint64_t reading, float weight, float *grad_logits) {
    float loss = 0;
    for (uint32_t k = 0; k < symbols; k++) {
        bool holds = term_holds(exclusive, reading, k);
        grad_logits[k] = weight * (probs[k] - (holds ? 1.0f : 0.0f));
        if (holds || !exclusive)
            loss -= logf(holds ? probs[k] : 1 - probs[k]);
    }
    return loss;
}

#endif
