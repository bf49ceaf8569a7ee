/* The completed knowledge base, and the ways of showing it. */
#ifndef THEORY_RESULTS_H
#define THEORY_RESULTS_H

#include "theory/probe.h"
#include "theory/scores.h"
#include "theory/training.h"

/* A ground atom. */
typedef struct {
    uint32_t constants[LTLFC_MAX_ARITY];
    float truth;
    const ltlfc_fact *fact; /* the first that training saw about it; NULL if it is inferred */
    bool fitted;            /* it meets all of those */
} Atom;

/* A predicate's atoms: those of all its constants, with the last argument running fastest. Where
 * there are too many, they are only those of its facts. */
typedef struct {
    bool complete;
    Grid grid;
    VEC(const Fact *) facts;
    TupleSource tuples;
    float *truths;
} Shown;

typedef struct {
    const ltlfc_theory *theory;
    const Data *data;
    const History *history;
    Scores scores[2]; /* by Side; the second is empty if nothing is held out */
    Shown *shown;     /* by predicate */
} Results;

/* Evaluates everything. Release the results either way. */
bool results_init(Results *results, World *world, size_t batch, const History *history,
                  Error *error);
void results_free(Results *results);

Atom results_atom(const Results *results, uint32_t predicate, size_t index);
/* A rule or query as it does on the held-out rows, or NULL. `index` is among the training verdicts.
 */
const Verdict *results_held_out(const Results *results, size_t index);

/* A float's ninth digit is noise: 0.7f would print as 0.699999988. */
json_t *json_truth(float truth);
json_t *results_json(const Results *results);
/* A row for each atom: its predicate, arguments and truth, and the interval if one was given. */
void results_add_csv(Text *out, const Results *results);
void results_add_metrics(Text *out, const History *history);

#endif
