/* The completed knowledge base, and the ways of showing it. */
#ifndef THEORY_RESULTS_H
#define THEORY_RESULTS_H

#include "theory/training.h"

/* A ground atom. */
typedef struct {
    uint32_t constants[LTLFC_MAX_ARITY];
    float truth;
    const ltlfc_fact *fact; /* the first about it; NULL if it is inferred */
    bool fitted;            /* it meets all the facts about it */
} Atom;

/* A rule, a named fact or a query. */
typedef struct {
    const char *name, *text;
    float truth, low, high;
    bool query;
} Verdict;

typedef struct {
    const ltlfc_theory *theory;
    const Grounding *grounding;
    const History *history;
    float satisfaction;
    size_t fact_count, fitted_count;
    VEC(Verdict) verdicts;
    Arena arena;
} Results;

/* Evaluates everything. Release the results either way. */
bool results_init(Results *results, Grounding *grounding, const History *history, Error *error);
void results_free(Results *results);

/* A predicate's atoms are those of all its constants, with the last argument running fastest. Where
 * there are too many, they are only those of its facts, and it is not complete. */
size_t results_atom_count(const Results *results, uint32_t predicate);
bool results_complete(const Results *results, uint32_t predicate);
Atom results_atom(const Results *results, uint32_t predicate, size_t index);

json_t *results_json(const Results *results);
/* A row for each atom: its predicate, arguments and truth, and the interval if one was given. */
void results_add_csv(Text *out, const Results *results);
/* listing.c and report.c */
void results_add_listing(Text *out, const Results *results);
void results_add_report(Text *page, const Results *results);

#endif
