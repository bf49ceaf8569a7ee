/* The headers in this folder are C99, and are also pasted into the sweep of a generated layer. */
#include "ltlfc_engine.h"
#include "soft/sets.h"

size_t soft_sweep(const Job *job) {
    const int set = set_for(job);
    return SIMD_FOR(set, soft_sweep)(job);
}

size_t ltlfc_query_bytes(const void *self, const ltlfc_query *query) {
    return soft_sweep(&(Job){TASK_MEASURE, self, query, NULL});
}

void ltlfc_answer(const void *self, const ltlfc_query *query, void *workspace) {
    soft_sweep(&(Job){TASK_ANSWER, self, query, workspace});
}

void ltlfc_differentiate(const void *self, const ltlfc_query *query, void *workspace) {
    soft_sweep(&(Job){TASK_DIFFERENTIATE, self, query, workspace});
}

size_t ltlfc_workspace_bytes(const void *self, size_t batch, size_t steps) {
    const ltlfc_query query = outcome_query(NULL, NULL, batch, steps);
    return ltlfc_query_bytes(self, &query);
}

void ltlfc_forward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                   size_t steps, float *log_probs, void *workspace) {
    ltlfc_query query = outcome_query(probs, lengths, batch, steps);
    query.log_probs = log_probs;
    ltlfc_answer(self, &query, workspace);
}

void ltlfc_backward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                    size_t steps, const float *grad_log_probs, float *grad_probs, void *workspace) {
    ltlfc_query query = outcome_query(probs, lengths, batch, steps);
    query.grad_result = grad_log_probs;
    query.grad_x = grad_probs;
    ltlfc_differentiate(self, &query, workspace);
}
