/* The automaton. q is the weight of each state, p one step's probabilities, and d_x the gradient
 * of x. */

INLINE void step(const lanes *restrict q, const lanes *restrict p, lanes *restrict next) {
    (void)q, (void)p;
${step}
}

/* Turns d from the gradient of `next` into that of q. */
INLINE void step_gradient(const lanes *restrict q, const lanes *restrict p, lanes *restrict d,
                          lanes *restrict d_p) {
    (void)q, (void)p, (void)d_p;
${step_gradient}
}

/* Rejection and acceptance, for a sequence that ends here. */
INLINE void judge(const lanes *q, lanes *outcome) {
    (void)q;
${judge}
}

INLINE void judge_gradient(const lanes *q, const lanes *d_outcome, lanes *d) {
    (void)q, (void)d_outcome, (void)d;
${judge_gradient}
}

#define RUN(routine, ...) routine(__VA_ARGS__)

