/* What `ltlfc bench` hands to the program that it builds: a file of 32-bit words, in the order of
 * the fields below. compiler/cli/bench_job.c writes it. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "base/text.h"

#include <stdint.h>

/* Transitions are decision diagrams, as in ltlfc_automaton. */
typedef struct {
    uint32_t rule, state_count, word_count;
    const uint32_t *verdicts;    /* [state]: 0 and 1 accept, 2 and 3 reject */
    const uint32_t *transitions; /* [state] */
    const uint32_t *words;
} CrispAutomaton;

/* A trace among the events, and what the formula evaluator says of it. */
typedef struct {
    uint32_t start, length, holds;
} JobCheck;

typedef struct {
    uint32_t variable_count;
    const uint32_t *sizes; /* [variable] */
    uint32_t by_rule;      /* 1 if the automata are rules', 0 if the one is the whole spec's */
    uint32_t automaton_count;
    CrispAutomaton *automata;
    CrispAutomaton product; /* where the automata are rules' and it is small; else no states */
    uint32_t event_count;
    const uint32_t *events; /* [event][variable] */
    uint32_t signal_count;
    const uint32_t *signals; /* [event][signal], of two words each */
    uint32_t check_count;
    const JobCheck *checks;
    const uint32_t *parts; /* for their interpreter, if the monitor has one */
    Text file;
} Job;

/* The caller frees the job even on failure. */
bool job_read(const char *path, Job *job, Error *error);
void job_free(Job *job);

#endif
