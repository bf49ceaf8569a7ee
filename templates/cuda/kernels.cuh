/* The layer's kernels. Each gives a thread, a warp or a block to every step or every sequence. */
struct Call {
    ltlfc_query query;
    void *workspace;
};

/* Visits this thread's step, where `width` threads take each. */
template <class Visit> DEVICE void at_own_step(const Call &call, int width, Visit visit) {
    const size_t i = ((size_t)blockIdx.x * STEP_THREADS + threadIdx.x) / width;
    if (i < call.query.batch * call.query.steps)
        visit(Sequence(call.query, i / call.query.steps, call.workspace),
              (int)(i % call.query.steps));
}

template <class Visit> DEVICE void at_own_sequence(const Call &call, Visit visit) {
    const size_t row = (size_t)blockIdx.x * WARP + threadIdx.x;
    if (row < call.query.batch)
        visit(Sequence(call.query, row, call.workspace));
}

KERNEL(weigh, STEP_THREADS, Call) {
    at_own_step(call, 1, [](const Sequence &sequence, int t) {
        if (t < sequence.length)
            weigh_step(sequence, t);
    });
}

KERNEL(forward, STAY_THREADS, Call) {
    block_forward(Sequence(call.query, blockIdx.x, call.workspace));
}

KERNEL(forward_unrolled, WARP, Call) {
    at_own_sequence(call, [](const Sequence &sequence) { thread_forward(sequence); });
}

KERNEL(judge, STEP_THREADS, Call) {
    at_own_step(call, WARP, [](const Sequence &sequence, int t) { judge_step(sequence, t); });
}

KERNEL(seed, STEP_THREADS, Call) {
    at_own_step(call, WARP, [](const Sequence &sequence, int t) {
        if (t < sequence.length)
            seed_step(sequence, t);
    });
}

KERNEL(backward, STAY_THREADS, Call) {
    block_backward(Sequence(call.query, blockIdx.x, call.workspace));
}

KERNEL(backward_unrolled, WARP, Call) {
    at_own_sequence(call, [](const Sequence &sequence) { thread_backward(sequence); });
}

KERNEL(finish, STEP_THREADS, Call) {
    at_own_step(call, WARP, [](const Sequence &sequence, int t) { finish_step(sequence, t); });
}

KERNEL(trace, STAY_THREADS, Call) {
    block_trace(Sequence(call.query, blockIdx.x, call.workspace));
}
