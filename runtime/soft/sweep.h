/* Answers a query, or finds its gradient, one group of sequences at a time. */
#ifndef SOFT_SWEEP_H
#define SOFT_SWEEP_H

#include "simd/subnormals.h"
#include "soft/plain.h"
#include "soft/traces.h"

INLINE void load_columns(const Sweep *sweep) {
    load_steps(&sweep->group, sweep->query->x, sweep->automaton->width, sweep->x);
}

/* Finds the weights of the positions at every step, by the fastest method that holds them. */
VECTOR_CODE static void run_ahead(const Sweep *sweep, bool try_floats) {
    Method *const method = &sweep->record->method;
    const bool compiled = sweep->routines && sweep->query->question < LTLFC_DECODE;
    if (try_floats || compiled)
        load_weights(sweep);
    if (try_floats) {
        *method = METHOD_PLAIN;
        run_plainly(sweep);
        if (!sweep->circuit->exact || floats_sufficed(sweep))
            return;
    }
    *method = compiled && routines_hold(sweep) ? METHOD_RESCALED : METHOD_WIDE;
    if (*method == METHOD_WIDE)
        load_columns(sweep);
    run_rescaled(sweep);
}

VECTOR_CODE static void report_outcome(const Sweep *sweep) {
    Wide outcome[2];
    lanes logs[2];
    if (sweep->record->method == METHOD_PLAIN) {
        for (int i = 0; i < 2; i++) {
            const lanes truth = sweep->record->outcome[i];
            set_wide(&outcome[i], sweep->circuit->exact ? wide_of(truth) : finite_truth(truth));
        }
    } else {
        find_outcome(sweep, outcome);
    }
    report_shares(sweep, outcome, 2, &sweep->group.lengths, logs);
    lanes_to_rows(&sweep->group, logs, 2, sweep->query->log_probs, 2, 0);
}

VECTOR_CODE static void answer_group(const Sweep *sweep, bool try_floats) {
    const ltlfc_query *query = sweep->query;
    run_ahead(sweep, try_floats);
    if (query->log_probs && query->question != LTLFC_DECODE)
        report_outcome(sweep);
    if (query->question == LTLFC_POSTERIOR) {
        /* It is the gradient of the outcome's logarithm by those of the weights. */
        sweep->results[1] = keep_where(asked_to_accept(sweep), splat(1.0f));
        sweep->results[0] = 1.0f - sweep->results[1];
        run_back_rescaled(sweep);
        store_steps(&sweep->group, sweep->d_x, sweep->automaton->width, query->result);
    } else if (!has_gradient(query)) {
        walk_back(sweep);
    } else if (query->question != LTLFC_OUTCOME) {
        (sweep->circuit->exact ? report_each_step : report_truths)(sweep);
        store_steps(&sweep->group, sweep->results, sweep->class_count, query->result);
    }
}

/* What is given is not learned, and has no gradient. */
INLINE void clear_given(const Sweep *sweep) {
    for (uint32_t i = 0; i < sweep->automaton->variable_count; i++) {
        const ltlfc_variable *variable = &sweep->automaton->variables[i];
        for (size_t t = 0; variable->given && t < sweep->group.longest; t++)
            memset(sweep->d_x + t * sweep->automaton->width + variable->column, 0,
                   (variable->size - variable->boolean) * sizeof(lanes));
    }
}

VECTOR_CODE static void differentiate_group(const Sweep *sweep) {
    const ltlfc_query *query = sweep->query;
    if (!sweep->record_bytes && query->batch > LANES)
        run_ahead(sweep, false);
    else if (sweep->record->method == METHOD_WIDE)
        load_columns(sweep);
    if (query->question == LTLFC_OUTCOME)
        rows_to_lanes(&sweep->group, query->grad_result, 2, 2, sweep->results);
    else
        load_steps(&sweep->group, query->grad_result, sweep->class_count, sweep->results);
    (sweep->record->method == METHOD_PLAIN ? run_back_plainly : run_back_rescaled)(sweep);
    clear_given(sweep);
    store_steps(&sweep->group, sweep->d_x, sweep->automaton->width, query->grad_x);
}

/* Returns the bytes of workspace that the job takes, or 0 if it cannot be done. */
VECTOR_CODE static size_t perform(const Job *job) {
    const ltlfc_query *query = job->query;
    Sweep sweep;
    const size_t bytes = lay_out(job, &sweep);
    if (job->task == TASK_MEASURE || bytes == 0)
        return bytes;
    const bool flushing = flush_to_zero(true);
    bool try_floats =
        !sweep.circuit->exact || (query->question == LTLFC_OUTCOME && query->stay == 0.0f);
    for (size_t first = 0; first < query->batch; first += LANES) {
        enter_group(&sweep, first);
        if (job->task == TASK_DIFFERENTIATE) {
            differentiate_group(&sweep);
        } else {
            answer_group(&sweep, try_floats);
            /* Where one group needed rescaling, so will most. One that only the tape could
             * take says less, and that costs far more than a compiled try. */
            const Method method = sweep.record->method;
            try_floats &= method == METHOD_PLAIN || (method == METHOD_WIDE && sweep.routines);
        }
    }
    flush_to_zero(flushing);
    return bytes;
}

#endif
