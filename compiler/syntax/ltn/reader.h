/* From the tree to the knowledge base: what the files of this folder share. */
#ifndef SYNTAX_LTN_READER_H
#define SYNTAX_LTN_READER_H

#include "syntax/ltn/tree.h"

typedef struct {
    const Source *source;
    KnowledgeBase *kb;
    Error *error;
    Names domains, predicates, functions, rules, settings; /* numbered as in kb */
    Names terms, inputs; /* spelled so that equal ones get one number */
    const LtnNode *statements;
    VEC(const LtnNode *) domain_names; /* where each is declared */
    uint32_t number_domain;            /* KB_NONE until something needs it */
    size_t constant_count, fact_count, number_count, node_count; /* against the limits */
    double clause_count;
} LtnReader;

#define ltn_fail(reader, node, ...) \
    fail_at((reader)->source, (node)->span, (reader)->error, __VA_ARGS__)
#define ltn_refuse(reader, node, ...)                                                          \
    (source_error((reader)->source, (node)->span, (reader)->error, STATUS_LIMIT, __VA_ARGS__), \
     false)

/* words.c */

/* A call's name and arguments; a bare name counts as a call with none. */
const LtnNode *ltn_head(const LtnNode *call);
const LtnNode *ltn_arguments(const LtnNode *call);
/* Each of these reports an unknown word as "unknown `what`", with the closest known one. */
bool ltn_look_up(LtnReader *reader, const LtnNode *name, const Names *names, const char *what,
                 uint32_t *index);
bool ltn_choose(LtnReader *reader, const LtnNode *name, const char *const *choices,
                const char *what, uint32_t *index);
/* Numbers a new name, and refuses a second use or more than `limit` of them. */
bool ltn_declare(LtnReader *reader, const LtnNode *name, Names *names, const char *what,
                 size_t limit);
bool ltn_number(LtnReader *reader, const LtnNode *node, double least, double most, double *number);
/* A whole number; one past `limit` is a limit error. */
bool ltn_count(LtnReader *reader, const LtnNode *node, uint32_t least, uint32_t limit,
               uint32_t *count);
/* Gives a place to an error that has none. */
bool ltn_fail_as(LtnReader *reader, const LtnNode *node, const Error *cause);

/* domains.c */

bool ltn_read_domain(LtnReader *reader, const LtnNode *statement);
/* The built-in domain of single numbers. Adding it moves the other domains. */
uint32_t ltn_number_domain(LtnReader *reader);
/* Fails for a domain that has only names, unless its table can still supply vectors. */
bool ltn_need_vectors(LtnReader *reader, uint32_t domain);

/* groundings.c */

bool ltn_read_symbol(LtnReader *reader, const LtnNode *statement);
bool ltn_is_learned(const ltlfc_symbol *symbol);
/* Whether the grounding can take its domains. `node` names the grounding. */
bool ltn_check_arguments(LtnReader *reader, const LtnNode *node, const ltlfc_symbol *symbol);

/* settings.c */

bool ltn_read_setting(LtnReader *reader, const LtnNode *statement);
bool ltn_read_aggregator(LtnReader *reader, const LtnNode *node, KbAggregator *aggregator);

/* formulas.c */

const KbFormula *ltn_read_formula(LtnReader *reader, const LtnNode *node);

/* tables.c */

Headings ltn_headings(LtnReader *reader, const LtnNode *list, bool listed);
bool ltn_read_constants(LtnReader *reader, const LtnNode *table, uint32_t index);
bool ltn_read_facts(LtnReader *reader, const LtnNode *statement);

/* data.c */

/* Notes that facts or a variable run through the domain, so that batches should. */
void ltn_sample(KbDomain *domain);
/* `vector` is NULL for a learned constant. The error has no place yet. */
bool ltn_add_constant(LtnReader *reader, KbDomain *domain, const char *name, const float *vector,
                      size_t width, Error *error);
/* Copies the constants, and turns a negated fact's interval into the atom's. The error has no
 * place yet. */
bool ltn_add_fact(LtnReader *reader, KbSymbol *predicate, KbFact fact, Error *error);

#endif
