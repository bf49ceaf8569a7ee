#include "train/terms.h"

#include <math.h>

static const float CONFIDENT = 0.8f;

/* The probability of the other class of a Boolean; rounding may have brought a mean to 1. */
static float complement(float probability) {
    return fmaxf(1 - probability, 0x1p-23f);
}

void add_balance(const ltlfc_classifier *classifier, const float *mean, float weight, size_t rows,
                 float *grad_probs) {
    size_t symbols = classifier->symbol_count;
    for (size_t k = 0; k < symbols; k++) {
        float even = classifier->exclusive ? 1 / (float)symbols : complement(mean[k]);
        float slope = weight * logf(mean[k] / even);
        for (size_t row = 0; row < rows; row++)
            grad_probs[row * symbols + k] += slope;
    }
}

static void self_train_exclusive(size_t symbols, const float *clean, const float *boost,
                                 const float *probs, float weight, float *grad_logits) {
    size_t top = 0;
    float total = 0;
    for (size_t k = 0; k < symbols; k++) {
        total += clean[k] * boost[k];
        if (clean[k] * boost[k] > clean[top] * boost[top])
            top = k;
    }
    if (clean[top] * boost[top] > CONFIDENT * total)
        for (size_t k = 0; k < symbols; k++)
            grad_logits[k] += weight * (probs[k] - (k == top));
}

static void self_train_booleans(size_t symbols, const float *clean, const float *boost,
                                const float *probs, float weight, float *grad_logits) {
    for (size_t k = 0; k < symbols; k++) {
        float holds = clean[k] * boost[k] / (clean[k] * boost[k] + complement(clean[k]));
        if (fmaxf(holds, 1 - holds) > CONFIDENT)
            grad_logits[k] += weight * (probs[k] - (holds > 0.5f));
    }
}

void add_self_training(const ltlfc_classifier *classifier, const float *clean,
                       const float *clean_mean, float alignment, const float *probs, float weight,
                       size_t rows, float *grad_logits) {
    size_t symbols = classifier->symbol_count;
    float *boost = allocate(symbols, sizeof *boost);
    for (size_t k = 0; k < symbols; k++) {
        float other = classifier->exclusive ? 1 : complement(clean_mean[k]);
        boost[k] = powf(other / clean_mean[k], alignment);
    }
    for (size_t at = 0; at < rows * symbols; at += symbols)
        (classifier->exclusive ? self_train_exclusive : self_train_booleans)(
            symbols, clean + at, boost, probs + at, weight, grad_logits + at);
    free(boost);
}

double add_cross_entropy(const ltlfc_classifier *classifier, const float *probs, Reading reading,
                         float weight, float *grad_logits) {
    double loss = 0;
    for (uint32_t k = 0; k < classifier->symbol_count; k++) {
        bool holds = classifier->exclusive ? k == reading : reading >> k & 1;
        grad_logits[k] += weight * (probs[k] - holds);
        if (holds || !classifier->exclusive)
            loss -= logf(holds ? probs[k] : 1 - probs[k]);
    }
    return loss;
}
