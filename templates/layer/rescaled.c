/* The step and its gradient again, for long sequences: each state has an exponent of its own. */

VECTOR_CODE static void SIMD_NAME(rescaled_step)(const void *restrict from,
    const void *restrict weights, void *restrict to) {
    const Wide *const q = from;
    const lanes *const p = weights;
    Wide *const next = to;
    (void)q, (void)p;
${step}
}

VECTOR_CODE static void SIMD_NAME(rescaled_gradient)(const void *restrict from,
    const void *restrict weights, void *restrict d_states, void *restrict d_weights) {
    const Wide *const q = from, *const next = q + ${states};
    const lanes *const p = weights;
    lanes *const d = d_states, *const d_p = d_weights;
    (void)p, (void)d_p;
${gradient}
}

