/* The automaton. q is the weight of each state, p that of each value at one step (a Boolean has
 * two), and d_x the gradient of x. */

VECTOR_CODE static void SIMD_NAME(step)(const void *restrict from, const void *restrict weights,
                                        void *restrict to) {
    const lanes *const q = from, *const p = weights;
    lanes *const next = to;
    (void)q, (void)p;
${step}
}

/* Turns d from the gradient of `next` into that of q. */
VECTOR_CODE static void SIMD_NAME(step_gradient)(const void *restrict from,
    const void *restrict weights, void *restrict d_states, void *restrict d_weights) {
    const lanes *const q = from, *const p = weights;
    lanes *const d = d_states, *const d_p = d_weights;
    (void)q, (void)p, (void)d_p;
${step_gradient}
}

/* Rejection and acceptance, for a sequence that ends here. */
VECTOR_CODE static void SIMD_NAME(judge)(const void *states, void *result) {
    const lanes *const q = states;
    lanes *const outcome = result;
    (void)q;
${judge}
}

VECTOR_CODE static void SIMD_NAME(judge_gradient)(const void *states, const void *d_result,
                                                  void *d_states) {
    const lanes *const q = states, *const d_outcome = d_result;
    lanes *const d = d_states;
    (void)q, (void)d_outcome, (void)d;
${judge_gradient}
}

${rescaled}
static const ltlfc_routines SIMD_NAME(routines) = {
    LANES, SIMD_NAME(step), SIMD_NAME(step_gradient), SIMD_NAME(judge), SIMD_NAME(judge_gradient),
    ${rescaled_step}, ${rescaled_gradient},
};
