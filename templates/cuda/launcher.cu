
#ifndef __CUDACC_RTC__
namespace ${name}_kernels {

/* Queues kernels for one query, until one of them is refused. */
struct Launcher {
    Call call;
    cudaStream_t stream;
    cudaError_t status;

    Launcher(const ltlfc_query *query, void *workspace, cudaStream_t on)
        : call{*query, (void *)(((uintptr_t)workspace + 7) / 8 * 8)}, stream(on),
          status(${name}_cuda_query_bytes(query) ? cudaSuccess : cudaErrorNotSupported) {}

    void launch(const void *kernel, size_t blocks, unsigned threads, size_t shared_bytes) {
        void *arguments[] = {&call};
        if (status == cudaSuccess && blocks > 0)
            status = cudaLaunchKernel(kernel, dim3((unsigned)blocks), dim3(threads), arguments,
                                      shared_bytes, stream);
    }

    void over_steps(const void *kernel, int width) {
        const size_t threads = call.query.batch * call.query.steps * width;
        launch(kernel, (threads + STEP_THREADS - 1) / STEP_THREADS, STEP_THREADS, 0);
    }

    void over_sequences(const void *kernel, const void *unrolled) {
        const ltlfc_query &query = call.query;
        const bool plain = query.question == LTLFC_OUTCOME || query.question == LTLFC_POSTERIOR;
        if (UNROLLED && plain && query.stay == 0.0f)
            launch(unrolled, (query.batch + WARP - 1) / WARP, WARP, 0);
        else
            launch(kernel, query.batch, query.stay > 0.0f ? STAY_THREADS : THREADS, SHARED_BYTES);
    }

    void sweep_back() {
        over_sequences((const void *)&backward, (const void *)&backward_unrolled);
        over_steps((const void *)&finish, WARP);
    }

    bool at_every_step() const {
        return call.query.question == LTLFC_PREFIXES || call.query.question == LTLFC_STATES;
    }

    int answer() {
        const ltlfc_question question = call.query.question;
        over_steps((const void *)&weigh, 1);
        if (question != LTLFC_DECODE)
            over_sequences((const void *)&forward, (const void *)&forward_unrolled);
        if (at_every_step())
            over_steps((const void *)&judge, WARP);
        else if (question == LTLFC_POSTERIOR)
            sweep_back();
        else if (question != LTLFC_OUTCOME)
            over_sequences((const void *)&trace, nullptr);
        return status;
    }

    int differentiate() {
        if (call.query.question > LTLFC_STATES)
            return cudaErrorNotSupported;
        if (at_every_step())
            over_steps((const void *)&seed, WARP);
        sweep_back();
        return status;
    }
};

static ltlfc_query outcome_query(const float *probs, const int32_t *lengths, size_t batch,
                                 size_t steps) {
    ltlfc_query query = {};
    query.x = probs;
    query.lengths = lengths;
    query.batch = batch;
    query.steps = steps;
    return query;
}

} // namespace ${name}_kernels

size_t ${name}_cuda_query_bytes(const ltlfc_query *query) {
    namespace own = ${name}_kernels;
    const size_t cells = query->stay > 0.0f ? own::STAY_CELLS : own::CELLS;
    const bool possible = query->stay >= 0.0f && query->stay <= 1.0f && cells > 0 &&
                          (own::EXACT || query->question == LTLFC_OUTCOME) &&
                          (double)query->batch * (double)(query->steps + 1) < 2e9;
    return possible ? 8 * (1 + query->batch * (query->steps + 1) * cells) : 0;
}

int ${name}_cuda_answer(const ltlfc_query *query, void *workspace, cudaStream_t stream) {
    return ${name}_kernels::Launcher(query, workspace, stream).answer();
}

int ${name}_cuda_differentiate(const ltlfc_query *query, void *workspace, cudaStream_t stream) {
    return ${name}_kernels::Launcher(query, workspace, stream).differentiate();
}

size_t ${name}_cuda_workspace_bytes(size_t batch, size_t steps) {
    const ltlfc_query query = ${name}_kernels::outcome_query(nullptr, nullptr, batch, steps);
    return ${name}_cuda_query_bytes(&query);
}

int ${name}_cuda_forward(const float *probs, const int32_t *lengths, size_t batch, size_t steps,
    float *log_probs, void *workspace, cudaStream_t stream) {
    ltlfc_query query = ${name}_kernels::outcome_query(probs, lengths, batch, steps);
    query.log_probs = log_probs;
    return ${name}_cuda_answer(&query, workspace, stream);
}

int ${name}_cuda_backward(const float *probs, const int32_t *lengths, size_t batch, size_t steps,
    const float *grad_log_probs, float *grad_probs, void *workspace, cudaStream_t stream) {
    ltlfc_query query = ${name}_kernels::outcome_query(probs, lengths, batch, steps);
    query.grad_result = grad_log_probs;
    query.grad_x = grad_probs;
    return ${name}_cuda_differentiate(&query, workspace, stream);
}
#endif
