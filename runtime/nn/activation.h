/* From logits to probabilities, and back. Arrays are [rows][width]. A forward function may write
 * over its logits, and a backward function over its grad_probs. */
#ifndef NN_ACTIVATION_H
#define NN_ACTIVATION_H

#include <stddef.h>

void softmax_forward(const float *logits, size_t rows, size_t width, float *probs);
void softmax_backward(const float *probs, const float *grad_probs, size_t rows, size_t width,
                      float *grad_logits);

void sigmoid_forward(const float *logits, size_t rows, size_t width, float *probs);
void sigmoid_backward(const float *probs, const float *grad_probs, size_t rows, size_t width,
                      float *grad_logits);

#endif
