/* All that a generated Real Logic trainer knows of the runtime, and the runtime of it. C99.
 *
 * The runtime grounds terms and atoms, a table at a time. Generated code reads the atoms' truths,
 * combines them by connectives and quantifiers, and adds to the atoms' gradients. */
#ifndef LTLFC_THEORY_H
#define LTLFC_THEORY_H

#include "ltlfc_aggregate.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LTLFC_MAX_ARITY = 8, LTLFC_MAX_LAYERS = 8 };

#define LTLFC_NO_TABLE UINT32_MAX

/* A domain is a matrix with a row for each constant, then one for each term. */
typedef struct {
    const char *name;
    uint32_t width, constant_count, row_count;
    const char *const *constants;
    uint32_t fixed_count;
    const uint32_t *fixed; /* ascending; the other constants are learned */
    const float *values;   /* [fixed_count][width] */
} ltlfc_domain;

typedef enum {
    LTLFC_TENSOR, /* predicates */
    LTLFC_MLP,
    LTLFC_COSINE,
    LTLFC_GIVEN,
    LTLFC_AFFINE, /* functions */
    LTLFC_SUM,
} ltlfc_grounding;

typedef struct {
    float low, high;  /* the interval for the atom's truth */
    const char *name; /* of the rule that states it; optional */
    bool negated;     /* that rule negates the atom */
} ltlfc_fact;

/* A predicate or a function. */
typedef struct {
    const char *name;
    const char *declaration;
    ltlfc_grounding grounding;
    uint32_t arity, domains[LTLFC_MAX_ARITY];
    uint32_t result;                                /* a function's domain */
    uint32_t layer_count, layers[LTLFC_MAX_LAYERS]; /* the hidden layers' widths */
    uint32_t fact_count;
    const ltlfc_fact *facts;        /* sorted by their constants */
    const uint32_t *fact_constants; /* [fact_count][arity] */
    uint32_t fact_table;            /* where training finds the facts' atoms */
    uint32_t shown_table;           /* the atoms to report, or LTLFC_NO_TABLE */
} ltlfc_symbol;

/* An argument of a table's symbol: rows of its domain. At each cell it is the row `first`, plus
 * each coordinate of the cell times the stride for that axis. */
typedef struct {
    uint32_t first, count;
    const uint32_t *strides; /* NULL when it is the same row throughout */
} ltlfc_argument;

/* One symbol applied at every cell of a grid, whose last axis runs fastest. */
typedef struct {
    uint32_t symbol;
    bool trained; /* else only queries and reports read it */
    bool listed;  /* the cells are the predicate's facts, along one axis */
    size_t place; /* of the results: a row of the domain, or an offset into the atoms */
    uint32_t axis_count;
    const uint32_t *axes; /* their lengths */
    ltlfc_argument arguments[LTLFC_MAX_ARITY];
} ltlfc_table;

/* Defined by generated code, with an array of floats for each table of atoms. */
typedef struct ltlfc_atoms ltlfc_atoms;

typedef struct {
    const char *name, *text;
    bool query;
    float low, high;
    ltlfc_aggregate (*forward)(const ltlfc_atoms *truth);
    /* Adds `weight` times the gradient of the rule's truth. `all` is what forward returned. NULL if
     * no gradient can flow. */
    void (*backward)(const ltlfc_atoms *truth, ltlfc_atoms *gradient, ltlfc_aggregate all,
                     float weight);
} ltlfc_rule;

typedef struct {
    uint32_t steps;
    bool adam; /* else RMSProp */
    double rate, penalty;
} ltlfc_training;

typedef struct {
    const char *name;
    const char *logic; /* the settings that are compiled in, as they follow `set` */
    uint32_t domain_count, function_count, predicate_count;
    uint32_t term_table_count, atom_table_count, rule_count;
    const ltlfc_domain *domains;
    const ltlfc_symbol *functions, *predicates;
    const ltlfc_table *term_tables; /* each after those that it reads */
    const ltlfc_table *atom_tables;
    size_t atoms_size;
    const ltlfc_rule *rules;
    /* Aggregates the satisfactions of the facts and rules, and gives its slope by each. */
    float (*satisfaction)(const float *each, size_t count, float *slopes);
    ltlfc_training training;
} ltlfc_theory;

/* The whole trainer: a generated main returns this. */
int ltlfc_theory_main(const ltlfc_theory *theory, int argc, char **argv);

#endif
