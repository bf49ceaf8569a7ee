#ifndef LTLFC_FILTER_ONLY
static size_t start_job(Task task, const ltlfc_query *query, void *workspace) {
    const Job job = {task, &compiled_automaton, query, workspace};
    const int set = set_for(&job);
    return SIMD_FOR(set, perform)(&job);
}

size_t ${name}_query_bytes(const ltlfc_query *query) {
    return start_job(TASK_MEASURE, query, NULL);
}

void ${name}_answer(const ltlfc_query *query, void *workspace) {
    start_job(TASK_ANSWER, query, workspace);
}

void ${name}_differentiate(const ltlfc_query *query, void *workspace) {
    start_job(TASK_DIFFERENTIATE, query, workspace);
}

size_t ${name}_workspace_bytes(size_t batch, size_t steps) {
    const ltlfc_query query = outcome_query(NULL, NULL, batch, steps);
    return ${name}_query_bytes(&query);
}

void ${name}_forward(const float *probs, const int32_t *lengths, size_t batch, size_t steps,
    float *log_probs, void *workspace) {
    ltlfc_query query = outcome_query(probs, lengths, batch, steps);
    query.log_probs = log_probs;
    ${name}_answer(&query, workspace);
}

void ${name}_backward(const float *probs, const int32_t *lengths, size_t batch, size_t steps,
    const float *grad_log_probs, float *grad_probs, void *workspace) {
    ltlfc_query query = outcome_query(probs, lengths, batch, steps);
    query.grad_result = grad_log_probs;
    query.grad_x = grad_probs;
    ${name}_differentiate(&query, workspace);
}
#endif
${filter}
