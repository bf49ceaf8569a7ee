/* Every question that a layer answers, from a list of all the traces. */
#ifndef TESTS_QUERY_CHECKS_H
#define TESTS_QUERY_CHECKS_H

#include "automata/dfa.h"
#include "base/random.h"
#include "ltlfc_runtime.h"

/* For LTLFC_SIMD, which caps the instruction set. */
static const char *const SET_NAMES[] = {"baseline", "avx2", "avx512"};

/* A query with buffers for every result. Its inputs are zeros, and its lengths full. */
typedef struct {
    ltlfc_query query;
    float *x, *grad_result;
    int32_t *lengths;
    uint8_t *accepted;
    size_t cells; /* in one sequence's result, at most */
    Arena arena;
} Asked;

void asked_init(Asked *asked, const Dfa *dfa, size_t batch, size_t steps);
/* Answers it, and finds the gradient if there is one, in a misaligned workspace of NaN. */
void asked_run(Asked *asked, const ltlfc_engine *engine, ltlfc_question question);
/* Ordinary inputs of the query's kind, or with zeros and tiny numbers; NaN as padding. */
void asked_fill(Asked *asked, const Dfa *dfa, bool extreme, Random *random);

/* On one random batch, of a random kind of input and with a random prior or none. */
void check_questions(const ltlfc_engine *engine, const Dfa *dfa, Random *random);
/* Compares the frequency of each trace among many samples with its probability. */
void check_samples(const ltlfc_engine *engine, const Dfa *dfa, float stay, Random *random);

/* For AGAINST_THE_ODDS: thousands of steps of moderate or of huge logits, against closed forms. */
void check_long_sequences(const ltlfc_engine *engine);

#endif
