/* The terms of the loss that concern single images. Each adds its gradient to a table of
 * [rows][symbols]; a Boolean counts as a classifier of its own, with two classes. */
#ifndef TRAIN_TERMS_H
#define TRAIN_TERMS_H

#include "data/dataset.h"

/* The divergence of the batch's mean prediction from an even one: it keeps every symbol in use
 * until the labels have given each its meaning. The gradient is by the probabilities, and `weight`
 * is that of one image. */
void add_balance(const ltlfc_classifier *classifier, const float *mean, float weight, size_t rows,
                 float *grad_probs);

/* Cross-entropy from the prediction on each distorted image to the symbol that the clean image
 * shows, where that is clear. Clean predictions are first divided by their batch's mean raised to
 * `alignment`, so that a common symbol does not swallow a rare one. */
void add_self_training(const ltlfc_classifier *classifier, const float *clean,
                       const float *clean_mean, float alignment, const float *probs, float weight,
                       size_t rows, float *grad_logits);

/* Cross-entropy towards a known reading of one image. Returns it, unweighted. */
double add_cross_entropy(const ltlfc_classifier *classifier, const float *probs, Reading reading,
                         float weight, float *grad_logits);

#endif
