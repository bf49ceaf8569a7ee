/* What a sweep is asked to do, and which instruction set does it. */
#ifndef SOFT_JOB_H
#define SOFT_JOB_H

#include "ltlfc_circuit.h"
#include "ltlfc_query.h"
#include "simd/dispatch.h"

typedef enum { TASK_MEASURE, TASK_ANSWER, TASK_DIFFERENTIATE } Task;

typedef struct {
    Task task;
    const ltlfc_automaton *automaton;
    const ltlfc_query *query;
    void *workspace;
} Job;

/* How a group's weights are held, from the fastest way to the most general. */
typedef enum {
    METHOD_PLAIN,    /* in floats */
    METHOD_RESCALED, /* the states' are wide, and the compiled routines step them */
    METHOD_WIDE      /* all are wide, and the tape is interpreted */
} Method;

/* A batch that AVX2's lanes can hold would only fill more memory in wider ones. */
static inline int set_for(const Job *job) {
    const int best = simd_best();
    return best == SIMD_AVX512 && job->query->batch <= 8 ? SIMD_AVX2 : best;
}

/* The question that `forward` and `backward` stand for. */
static inline ltlfc_query outcome_query(const float *probs, const int32_t *lengths, size_t batch,
                                        size_t steps) {
    const ltlfc_query query = {.batch = batch, .steps = steps, .x = probs, .lengths = lengths};
    return query;
}

#endif
