/* Forward and backward over a batch, one group of sequences at a time. What comes before this
 * defines RUN, which calls one of the automaton's routines, and CIRCUIT_OF, which finds its sizes.
 */
#ifndef SOFT_SWEEP_H
#define SOFT_SWEEP_H

#include "ltlfc_circuit.h"
#include "soft/batch.h"
#include "soft/dispatch.h"
#include "soft/wide.h"

/* The arguments of a forward or a backward pass. */
typedef struct {
    const ltlfc_circuit *circuit;
    const float *probs;
    const int32_t *lengths;
    size_t batch, steps;
    float *log_probs;
    const float *grad_log_probs;
    float *grad_probs;
    void *workspace;
    bool forward;
} Call;

/* The workspace, as one group sees it. */
typedef struct {
    lanes *outcome, *p, *q; /* the group's own, kept for the backward pass */
    lanes *d, *d_p, *slots; /* shared by all the groups */
    Wide *wide_q;           /* likewise, and untouched until it is needed */
} Space;

INLINE size_t own_lanes(const ltlfc_circuit *circuit, size_t steps) {
    return 2 + steps * circuit->width + (steps + 1) * circuit->state_count;
}

INLINE size_t bytes_needed(const ltlfc_circuit *circuit, size_t batch, size_t steps) {
    const size_t groups = (batch + LANES - 1) / LANES, states = circuit->state_count;
    const size_t shared = states + steps * circuit->width + 2 * (size_t)circuit->slot_count;
    const size_t wide = circuit->exact ? 2 * (steps + 2) * states : 0;
    return (1 + groups * own_lanes(circuit, steps) + shared + wide) * sizeof(lanes);
}

INLINE Space space_of(const ltlfc_circuit *circuit, const Call *call, size_t group) {
    const size_t misalignment = (size_t)(-(uintptr_t)call->workspace % sizeof(lanes));
    lanes *const start = (lanes *)(void *)((char *)call->workspace + misalignment);
    const size_t own = own_lanes(circuit, call->steps), row = call->steps * circuit->width;
    Space space;
    space.outcome = start + group * own;
    space.p = space.outcome + 2;
    space.q = space.p + row;
    space.d = start + (call->batch + LANES - 1) / LANES * own;
    space.d_p = space.d + circuit->state_count;
    space.slots = space.d_p + row;
    space.wide_q = (Wide *)space.slots + circuit->slot_count;
    return space;
}

/* A fuzzy truth below this counts as this, so that its logarithm is finite. */
#define LEAST_TRUTH 1e-30f

/* Whether plain floats were enough. Underflow loses at most 2^-126 of probability an operation,
 * which cannot show in an outcome of 2^-80 or more. */
INLINE bool floats_suffice(const Group *group, const lanes *outcome) {
    bool enough = true;
    for (size_t lane = 0; lane < group->count; lane++)
        for (int i = 0; i < 2; i++)
            enough &= LANE(outcome[i], lane) >= 0x1p-80f && LANE(outcome[i], lane) <= 0x1p20f;
    return enough;
}

INLINE void run(const ltlfc_circuit *circuit, const Group *group, const Space *space) {
    const size_t states = circuit->state_count, width = circuit->width;
    const lanes *p = space->p;
    lanes *q = space->q, rejection = splat(1.0f), acceptance = splat(0.0f);
    for (size_t i = 0; i < states; i++)
        q[i] = splat(i == 0 ? 1.0f : 0.0f);
    for (size_t t = 1; t <= group->longest; t++, p += width, q += states) {
        RUN(step, q, p, q + states);
        if (may_end_at(group, t)) {
            lanes outcome[2];
            RUN(judge, q + states, outcome);
            rejection = choose(ending_at(group, t), outcome[0], rejection);
            acceptance = choose(ending_at(group, t), outcome[1], acceptance);
        }
    }
    space->outcome[0] = rejection;
    space->outcome[1] = acceptance;
}

INLINE void run_gradient(const ltlfc_circuit *circuit, const Group *group, const Space *space,
                         const lanes *d_log, lanes *restrict d) {
    const size_t states = circuit->state_count, width = circuit->width;
    const lanes zero = splat(0.0f), least = splat(LEAST_TRUTH), *outcome = space->outcome;
    const lanes d_rejection = if_at_most(outcome[0], least, zero, d_log[0] / outcome[0]);
    const lanes d_acceptance = if_at_most(outcome[1], least, zero, d_log[1] / outcome[1]);
    for (size_t i = 0; i < states; i++)
        d[i] = zero;
    for (size_t t = group->longest; t > 0; t--) {
        const lanes *q = space->q + (t - 1) * states;
        if (may_end_at(group, t)) {
            const lanes d_outcome[2] = {choose(ending_at(group, t), d_rejection, zero),
                                        choose(ending_at(group, t), d_acceptance, zero)};
            RUN(judge_gradient, q + states, d_outcome, d);
        }
        RUN(step_gradient, q, space->p + (t - 1) * width, d, space->d_p + (t - 1) * width);
    }
}

/* Rounding moves the sum of the outcomes off 1, a little with each step, which could make a
 * log-probability positive. A sum further off than that is the caller's, and stays. */
INLINE void remove_drift(const Group *group, Wide *outcome) {
    const lanes one = splat(1.0f), sum = narrow(outcome[0]) + narrow(outcome[1]);
    const lanes slack = minimum(TO_FLOAT(group->lengths) * 0x1p-21f, splat(0.05f));
    const lanes drift = if_at_most(maximum(sum - one, one - sum), slack, sum, one);
    outcome[0].mantissa /= drift;
    outcome[1].mantissa /= drift;
}

INLINE void forward_group(const ltlfc_circuit *circuit, const Call *call, const Group *group,
                          const Space *space) {
    load_probabilities(group, call->probs, call->steps, circuit->width, space->p);
    run(circuit, group, space);
    Wide outcome[2];
    for (int i = 0; i < 2; i++) {
        /* The second term keeps a NaN. */
        const lanes x = space->outcome[i];
        outcome[i] = widen(maximum(x, splat(LEAST_TRUTH)) + 0.0f * x, splat_int(0));
    }
#ifdef CAN_RESCALE
    if (circuit->exact && !floats_suffice(group, space->outcome))
        rescaled_run(circuit, group, space->p, space->wide_q, 0, (Wide *)space->slots, outcome);
#endif
    remove_drift(group, outcome);
    lanes logs[2];
    for (int i = 0; i < 2; i++)
        logs[i] = logarithm(outcome[i]);
    lanes_to_rows(group, logs, 2, call->log_probs, 2);
}

INLINE void backward_group(const ltlfc_circuit *circuit, const Call *call, const Group *group,
                           const Space *space) {
    lanes d_log[2];
    rows_to_lanes(group, call->grad_log_probs, 2, 2, d_log);
#ifdef CAN_RESCALE
    if (circuit->exact && !floats_suffice(group, space->outcome))
        rescaled_gradient(circuit, group, space->p, space->wide_q, (Wide *)space->slots, d_log,
                          space->d_p);
    else
#endif
        run_gradient(circuit, group, space, d_log, space->d);
    lanes_to_rows(group, space->d_p, group->longest * circuit->width, call->grad_probs,
                  call->steps * circuit->width);
}

INLINE void sweep_groups(const Call *call, bool native) {
    const ltlfc_circuit *const circuit = CIRCUIT_OF(call);
    for (size_t first = 0; first < call->batch; first += LANES) {
        const Group group = group_at(call->lengths, call->batch, call->steps, first, native);
        const Space space = space_of(circuit, call, first / LANES);
        if (call->forward)
            forward_group(circuit, call, &group, &space);
        else
            backward_group(circuit, call, &group, &space);
    }
}

DISPATCHED(sweep, sweep_groups, Call)

static void perform(const Call *call) {
#if LANES == 8
    /* Subnormal numbers can be a hundred times slower, and no result needs them. */
    const unsigned flush_to_zero = 0x8000, mode = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(mode | flush_to_zero);
    sweep(call);
    __builtin_ia32_ldmxcsr(mode);
#else
    sweep(call);
#endif
}

#endif
