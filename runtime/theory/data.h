/* A theory's rows and facts: those that were compiled in, and those that were read from files. */
#ifndef THEORY_DATA_H
#define THEORY_DATA_H

#include "base/names.h"
#include "data/sources.h"
#include "ltlfc_theory.h"

/* A domain's rows from --test follow the others, and have names of their own. */
typedef enum { PART_OF_TRAINING, PART_OF_TEST } FilePart;

typedef struct {
    bool learned;  /* it has no vector but the one that training finds */
    bool held_out; /* training never sees it */
} RowFlags;

typedef struct {
    const ltlfc_domain *spec;
    VEC(RowFlags) rows;
    Names names[2];      /* by FilePart */
    Samples samples;     /* a vector or an image for each row, unless it has only names */
    VEC(double) numbers; /* for each row, if arithmetic can read it */
    uint32_t *named;     /* the row of each constant of the spec, or LTLFC_NONE */
    uint32_t learned_count, held_out_count;
    const char *path;   /* that its training rows were read from, if the trainer read them */
    bool has_array;     /* a file of its own gave its images, so columns do not name files */
    Names features;     /* their columns */
    InputSource source; /* how image files are read */
    bool standardised;  /* else `format` changes no float */
    InputFormat format; /* what the learned symbols see of its vectors */
} Domain;

typedef struct {
    uint32_t rows[LTLFC_MAX_ARITY]; /* zeros past the arity */
    ltlfc_fact stated;
    bool held_out;
} Fact;

typedef VEC(Fact) Facts;
typedef VEC(uint32_t) Rows;

typedef struct {
    const ltlfc_theory *theory;
    Domain *domains;
    Facts *facts;  /* by predicate, sorted by their rows */
    Rows *columns; /* by function: its result for each row, or LTLFC_NONE */
    bool has_held_out;
    Arena arena;
} Data;

/* With no rows. */
void data_init(Data *data, const ltlfc_theory *theory);
void data_free(Data *data);

static inline uint32_t domain_size(const Domain *domain) {
    return (uint32_t)domain->rows.count;
}

/* 0 if it has only names. */
static inline size_t domain_width(const Domain *domain) {
    return shape_size(domain->samples.shape);
}

/* The rows that did not come from --test. */
static inline uint32_t domain_own_size(const Domain *domain) {
    return (uint32_t)domain->names[PART_OF_TRAINING].list.count;
}

/* How the learned symbols see number `i` of a vector. */
static inline PixelScale domain_scale(const Domain *domain, size_t i) {
    return input_scale(domain->format, i % domain->samples.shape.channels);
}

/* Not for a domain of values, whose rows have none. */
const char *domain_row_name(const Domain *domain, uint32_t row);

/* Adds a row, whose vector the caller adds. `name` is NULL for a value. */
bool domain_add_row(Domain *domain, FilePart part, const char *name, Error *error);
/* Gives the newest row a copy of this vector, or with NULL, a learned one. */
bool domain_add_vector(Data *data, Domain *domain, const float *vector, size_t width, Error *error);

/* The arguments that feed a symbol's net: all but a class. */
static inline uint32_t symbol_inputs(const ltlfc_symbol *symbol) {
    return symbol->arity - (symbol->head != LTLFC_SIGMOID);
}

static inline bool symbol_is_learned(const ltlfc_symbol *symbol) {
    return symbol->grounding <= LTLFC_NET;
}

static inline bool theory_has_depth(const ltlfc_theory *theory) {
    return theory->term_table_count > 0 && theory->term_tables[0].height == 0;
}

void facts_sort(Facts *facts);
/* The first fact about these rows, or NULL. */
const Fact *facts_find(const Facts *facts, const uint32_t *rows, uint32_t arity);

/* A checksum of all that training sees. */
uint32_t data_fingerprint(const Data *data);

#endif
