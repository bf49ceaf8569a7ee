/* The slow, obvious twins of the soft automaton, and checks of any engine against them. */
#ifndef TESTS_LAYER_CHECKS_H
#define TESTS_LAYER_CHECKS_H

#include "base/random.h"
#include "emit/target.h"
#include "ltlfc_runtime.h"

/* Inputs and results of one forward and backward pass. */
typedef struct {
    size_t batch, steps, width;
    float *probs, *log_probs, *grad_log_probs, *grad_probs;
    int32_t *lengths;
} Pass;

/* Full lengths, and zeros elsewhere. */
Pass pass_new(size_t batch, size_t steps, size_t width);
void pass_run(const ltlfc_engine *engine, Pass *pass);
void pass_free(Pass *pass);

void assert_close(double found, double expected, double tolerance);

/* Random batches of mixed lengths. The exact semantics is compared with a sum over all traces, on
 * ordinary and on extreme probabilities; the others with their definition and its differences. */
void check_engine(const ltlfc_engine *engine, const Dfa *dfa, Semantics semantics, Random *random);

/* For `bool a, b` and `G a | F b`: 10,000 steps that make one outcome or the other very unlikely.
 */
#define AGAINST_THE_ODDS "bool a, b\nrule G a | F b"
void check_against_the_odds(const ltlfc_engine *engine);

#endif
