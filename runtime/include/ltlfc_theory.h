/* A Real Logic theory as generated code describes it to the runtime. C99.
 *
 * Nothing here has the size of the data: a trainer may read its rows when it starts, and ground
 * them a batch at a time. The rules see those rows through ltlfc_world.h. */
#ifndef LTLFC_THEORY_H
#define LTLFC_THEORY_H

#include "ltlfc_aggregate.h"
#include "ltlfc_world.h"

enum { LTLFC_MAX_ARITY = 8, LTLFC_MAX_LAYERS = 8 };

/* What a domain's constants stand for. */
typedef enum {
    LTLFC_VECTORS,
    LTLFC_NAMES,  /* nothing: they are classes, or rows that only tie columns together */
    LTLFC_VALUES, /* it has no constants, only the vectors that functions give */
    LTLFC_IMAGES,
    LTLFC_ARRAYS,
} ltlfc_contents;

typedef struct {
    const char *name;
    const char *declaration; /* as written, where its constants do not say it all */
    ltlfc_contents contents;
    uint32_t width;    /* 0 if the data decide */
    uint32_t image[3]; /* height, width and channels, or zeros */
    bool late;         /* read when training; `constants` are only those that the theory mentions */
    bool learns;       /* a constant may have no vector, and so a learned one */
    bool classes;      /* some net has an output for each of its constants */
    bool numbered;     /* its constants' names are numbers, and arithmetic reads them */
    bool sampled;      /* batches are drawn from it */
    uint32_t constant_count;
    const char *const *constants;
    uint32_t fixed_count;
    const uint32_t *fixed; /* ascending */
    const float *values;   /* [fixed_count][width] */
} ltlfc_domain;

typedef enum {
    LTLFC_TENSOR,
    LTLFC_MLP, /* an affine function is one with no hidden layer */
    LTLFC_NET,
    LTLFC_COSINE,
    LTLFC_EQUAL,
    LTLFC_GIVEN,
    LTLFC_VECTOR_SUM,
    LTLFC_DISTANCE,
    LTLFC_COLUMN,
    LTLFC_ARITHMETIC,
} ltlfc_grounding;

/* What follows a predicate's net. With the last two, its last argument picks an output. */
typedef enum { LTLFC_SIGMOID, LTLFC_SOFTMAX, LTLFC_SIGMOIDS } ltlfc_head;

typedef struct {
    float low, high;  /* the interval for the atom's truth */
    const char *name; /* of the rule that states it; optional */
    bool negated;     /* that rule negates the atom */
    uint32_t reading; /* that it came from, counting from 1; 0 if it is written out */
} ltlfc_fact;

typedef struct {
    bool listed; /* else the reader chooses */
    size_t count;
    const char *const *names;
} ltlfc_headings;

/* A predicate or a function. */
typedef struct {
    const char *name;
    const char *declaration; /* NULL for a function that arithmetic implies */
    ltlfc_grounding grounding;
    uint32_t arity, domains[LTLFC_MAX_ARITY];
    uint32_t result;    /* a function's domain */
    uint32_t table;     /* of terms, that applies a learned function to constants */
    uint32_t slices;    /* of a tensor network */
    const char *layers; /* of a net or a perceptron, as a layer list */
    ltlfc_head head;
    float sharpness;        /* of smooth equality */
    ltlfc_headings columns; /* that a function reads */
    /* The value of arithmetic on its arguments' numbers, and its slope by each. */
    double (*arithmetic)(const double *x, double *slopes);
    uint32_t fact_count;
    const ltlfc_fact *facts;
    const uint32_t *fact_constants; /* [fact_count][arity] */
} ltlfc_symbol;

/* One `from`: a domain's constants, or a predicate's facts. */
typedef struct {
    const char *source;    /* what --data calls it */
    const char *path;      /* where a late one is found without --data; optional */
    const char *statement; /* as written, for late facts */
    bool late;             /* else what it held is compiled in */
    bool optional;         /* without a file, its images are those that some columns name */
    bool facts, negated;
    uint32_t target; /* the domain or the predicate */
    ltlfc_headings keys, values;
} ltlfc_reading;

/* The applications of one function that can be computed together. */
typedef struct {
    uint32_t function;
    uint32_t height; /* its arguments come from lower tables, or from earlier ones of height 0 */
    /* At height 0: every tuple from these runs of rows, as more values for variables. */
    uint32_t first[LTLFC_MAX_ARITY], count[LTLFC_MAX_ARITY];
} ltlfc_term_table;

typedef struct {
    const char *name, *text;
    bool query;
    float low, high;
    /* Asks for every atom that the other two will read. */
    void (*collect)(ltlfc_world *world);
    ltlfc_aggregate (*forward)(const ltlfc_world *world);
    /* Adds `weight` times the gradient of the rule's truth. `all` is what forward returned. NULL if
     * no gradient can flow. */
    void (*backward)(const ltlfc_world *world, ltlfc_aggregate all, float weight);
} ltlfc_rule;

/* The instances that one quantifier's guard lets through. */
typedef struct {
    uint32_t key_width; /* the outer variables that the guard reads */
    uint32_t width;     /* its own that it reads */
} ltlfc_list;

/* A way to the rows that may pass a guard: by their keys, or else by a given predicate's facts. */
typedef struct {
    uint32_t domain;
    double (*key)(const ltlfc_world *world, uint32_t row);
    uint32_t predicate, known, wanted; /* the last two are among its arguments */
} ltlfc_index;

typedef struct {
    uint32_t steps, epochs; /* the second counts unless it is 0 */
    uint32_t batch;         /* 0 for all rows */
    bool adam;              /* else RMSProp */
    bool one_cycle;         /* else the rate stays */
    double rate, penalty;
} ltlfc_training;

typedef struct {
    uint32_t first, second;
} ltlfc_pair;

typedef struct {
    const char *name;
    const char *logic; /* the settings that are compiled in, as they follow `set` */
    double max_clauses;
    bool standardise;
    uint32_t domain_count, function_count, predicate_count, reading_count, term_table_count;
    uint32_t mention_count, diagonal_count, rule_count, list_count, index_count;
    const ltlfc_domain *domains;
    const ltlfc_symbol *functions, *predicates;
    const ltlfc_reading *readings;
    const ltlfc_term_table *term_tables;
    const ltlfc_pair *mentions;  /* a domain, and a constant of it that a rule names */
    const ltlfc_pair *diagonals; /* two domains that a rule pairs off */
    const ltlfc_rule *rules;
    const ltlfc_list *lists;
    const ltlfc_index *indexes;
    /* Aggregates the satisfactions of the facts and rules, and gives its slope by each. */
    float (*satisfaction)(const ltlfc_world *world, const float *each, size_t count, float *slopes);
    ltlfc_training training;
} ltlfc_theory;

/* The whole trainer: a generated main returns this. */
int ltlfc_theory_main(const ltlfc_theory *theory, int argc, char **argv);

#endif
