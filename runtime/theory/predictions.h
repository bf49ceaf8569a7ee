/* What a trained theory says of each row of one domain. */
#ifndef THEORY_PREDICTIONS_H
#define THEORY_PREDICTIONS_H

#include "theory/world.h"

/* A predicate or a learned function of the row. */
typedef struct {
    const ltlfc_symbol *symbol;
    const Domain *options; /* of a predicate's second argument, if it has one */
    bool function;
    size_t width;
    float *values; /* [rows][width] */
} Prediction;

/* Zero is empty. */
typedef struct {
    const Domain *domain;
    VEC(Prediction) columns;
} Predictions;

/* Of the named domain, or with NULL, of the one that was read from a file and has something to
 * predict. Release them either way. */
bool predictions_make(Predictions *predictions, World *world, const char *domain, Error *error);
void predictions_release(Predictions *predictions);

void predictions_add_csv(Text *out, const Predictions *predictions);
void predictions_add_json(Text *out, const Predictions *predictions);

#endif
