/* A layer, as a trainer calls it. C99. */
#ifndef LTLFC_ENGINE_H
#define LTLFC_ENGINE_H

#include "ltlfc_query.h"

/* The differentiable automaton. probs and grad_probs are [batch][steps][width], lengths are in
 * 1..steps, and log_probs and its gradient are [batch][2]: rejection, then acceptance. backward
 * follows a forward on the same workspace, and overwrites grad_probs. Calls with separate
 * workspaces may run at once. */
typedef struct {
    const void *self; /* handed to each function */
    size_t (*workspace_bytes)(const void *self, size_t batch, size_t steps);
    void (*forward)(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                    size_t steps, float *log_probs, void *workspace);
    void (*backward)(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                     size_t steps, const float *grad_log_probs, float *grad_probs, void *workspace);
    /* The same for any question. No bytes means that the layer cannot answer it. */
    size_t (*query_bytes)(const void *self, const ltlfc_query *query);
    void (*query)(const void *self, const ltlfc_query *query, void *workspace);
    void (*query_gradient)(const void *self, const ltlfc_query *query, void *workspace);
} ltlfc_engine;

/* The runtime's engine, whose `self` is an ltlfc_automaton. */
size_t ltlfc_workspace_bytes(const void *self, size_t batch, size_t steps);
void ltlfc_forward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                   size_t steps, float *log_probs, void *workspace);
void ltlfc_backward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                    size_t steps, const float *grad_log_probs, float *grad_probs, void *workspace);
size_t ltlfc_query_bytes(const void *self, const ltlfc_query *query);
void ltlfc_answer(const void *self, const ltlfc_query *query, void *workspace);
void ltlfc_differentiate(const void *self, const ltlfc_query *query, void *workspace);
#define LTLFC_ENGINE(automaton)                                                             \
    {                                                                                       \
        automaton, ltlfc_workspace_bytes, ltlfc_forward, ltlfc_backward, ltlfc_query_bytes, \
            ltlfc_answer, ltlfc_differentiate                                               \
    }

#endif
