/* The headers in this folder are C99, and are also pasted into every generated layer. */
#include "soft/interpreter.h"

#include "soft/rescaled.h"
#include "soft/tape.h"

#define CIRCUIT_OF(call) (call)->circuit
#include "soft/sweep.h"

static size_t workspace_bytes(const void *self, size_t batch, size_t steps) {
    return bytes_needed(self, batch, steps);
}

static void forward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                    size_t steps, float *log_probs, void *workspace) {
    perform(&(Call){self, probs, lengths, batch, steps, log_probs, NULL, NULL, workspace, true});
}

static void backward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                     size_t steps, const float *grad_log_probs, float *grad_probs,
                     void *workspace) {
    perform(&(Call){self, probs, lengths, batch, steps, NULL, grad_log_probs, grad_probs, workspace,
                    false});
}

ltlfc_engine soft_interpreter(const ltlfc_automaton *automaton) {
    return (ltlfc_engine){automaton->circuit, workspace_bytes, forward, backward};
}
