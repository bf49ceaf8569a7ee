#include "nn/activation.h"

#include <math.h>

void softmax_forward(const float *logits, size_t rows, size_t width, float *probs) {
    for (size_t row = 0; row < rows; row++, logits += width, probs += width) {
        float top = logits[0], sum = 0;
        for (size_t i = 1; i < width; i++)
            top = logits[i] > top ? logits[i] : top;
        for (size_t i = 0; i < width; i++) {
            probs[i] = expf(logits[i] - top);
            sum += probs[i];
        }
        for (size_t i = 0; i < width; i++)
            probs[i] /= sum;
    }
}

void softmax_backward(const float *probs, const float *grad_probs, size_t rows, size_t width,
                      float *grad_logits) {
    for (size_t start = 0; start < rows * width; start += width) {
        float expected = 0;
        for (size_t i = start; i < start + width; i++)
            expected += probs[i] * grad_probs[i];
        for (size_t i = start; i < start + width; i++)
            grad_logits[i] = probs[i] * (grad_probs[i] - expected);
    }
}

void sigmoid_forward(const float *logits, size_t rows, size_t width, float *probs) {
    for (size_t i = 0; i < rows * width; i++)
        probs[i] = 1 / (1 + expf(-logits[i]));
}

void sigmoid_backward(const float *probs, const float *grad_probs, size_t rows, size_t width,
                      float *grad_logits) {
    for (size_t i = 0; i < rows * width; i++)
        grad_logits[i] = grad_probs[i] * probs[i] * (1 - probs[i]);
}
