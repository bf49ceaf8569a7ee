/* How well a theory holds on the training rows, or on the held-out ones. */
#ifndef THEORY_SCORES_H
#define THEORY_SCORES_H

#include "theory/world.h"

/* A rule, a named fact or a query. */
typedef struct {
    const char *name, *text;
    float truth, low, high;
    bool query;
} Verdict;

/* A learned function beside a column of the same domains. */
typedef struct {
    const ltlfc_symbol *function, *column;
    size_t count, width;
    float *predicted, *actual; /* [count][width], where the column has a value */
    double rmse;
} Regression;

/* Zero is empty. */
typedef struct {
    size_t rows; /* of the largest domain that batches are drawn from */
    float satisfaction;
    size_t fact_count, fitted_count;
    VEC(Verdict) verdicts;
    VEC(Regression) regressions; /* the same on both sides */
    Arena arena;
} Scores;

/* Over all rows of the side at once. Where that is past the limits and `batch` is not 0, the rules
 * get their means over batches, and a note says so. Release the scores either way. */
bool scores_measure(Scores *scores, World *world, Side side, size_t batch, Error *error);
void scores_free(Scores *scores);

/* A fact that says true or false is fitted on its side of one half, and any other near its
 * interval. */
bool fact_is_fitted(const ltlfc_fact *fact, float truth);

#endif
