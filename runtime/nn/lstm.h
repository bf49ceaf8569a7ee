/* The purely neural baseline's head: an LSTM, and a dense layer on its last hidden state.
 * Parameters are in the order and layout of PyTorch's nn.LSTM, then nn.Linear. */
#ifndef NN_LSTM_H
#define NN_LSTM_H

#include "base/random.h"

#include <stddef.h>

typedef struct {
    uint32_t inputs, units, outputs;
} Lstm;

size_t lstm_parameter_count(Lstm lstm);
void lstm_initialise(Lstm lstm, float *parameters, Random *random);

/* The floats of workspace for one sequence of up to `steps` steps. */
size_t lstm_workspace_floats(Lstm lstm, size_t steps);

/* One sequence: inputs is [steps][inputs] and logits is [outputs]. */
void lstm_forward(Lstm lstm, const float *parameters, const float *inputs, size_t steps,
                  float *logits, float *workspace);

/* Follows lstm_forward on the same workspace. Adds to `gradient` and overwrites grad_inputs. */
void lstm_backward(Lstm lstm, const float *parameters, const float *inputs, size_t steps,
                   const float *grad_logits, float *gradient, float *grad_inputs, float *workspace);

#endif
