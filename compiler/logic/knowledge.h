/* A Real Logic knowledge base, with every name resolved and every type checked. */
#ifndef LOGIC_KNOWLEDGE_H
#define LOGIC_KNOWLEDGE_H

#include "base/logic_table.h"
#include "ltlfc_theory.h"

enum {
    KB_MAX_ARITY = LTLFC_MAX_ARITY,
    KB_MAX_LAYERS = LTLFC_MAX_LAYERS,
    KB_MAX_VARIABLES = 16,      /* bound at one place in a formula */
    KB_MAX_NESTING = 500,       /* of a formula, its terms included */
    KB_MAX_DEPTH = 8,           /* of the terms that variables range over */
    KB_MAX_WIDTH = 4096,        /* of a vector or a layer */
    KB_MAX_SYMBOLS = 1000,      /* domains, predicates and functions, each */
    KB_MAX_RULES = 2000,        /* and queries, together; facts do not count */
    KB_MAX_NODES = 50000,       /* atoms, terms and connectives in all of those */
    KB_MAX_RANGE = 1000000,     /* constants and terms in a domain */
    KB_MAX_CONSTANTS = 2000000, /* in all */
    KB_MAX_FACTS = 1000000,     /* in all */
    KB_MAX_NUMBERS = 4000000,   /* in all the fixed vectors */
};

#define KB_NONE UINT32_MAX

typedef struct {
    const char *name;
    uint32_t width; /* of its vectors */
    Names constants;
    Names features;      /* their columns, if it is read from a table */
    VEC(uint32_t) fixed; /* the constants whose vectors are given, in order */
    VEC(float) values;   /* those vectors */
    uint32_t range;      /* a variable's values: the constants, then the unfolded terms */
} KbDomain;

/* A ground atom with the interval that its truth should lie in. */
typedef struct {
    const uint32_t *constants;
    double low, high;
    const char *name; /* of the rule that states it; optional */
    bool negated;     /* that rule negates the atom; the interval is the atom's all the same */
} KbFact;

/* A predicate or a function. */
typedef struct {
    const char *name;
    const char *declaration; /* as written, without its keyword */
    ltlfc_grounding grounding;
    uint32_t arity, domains[KB_MAX_ARITY];
    uint32_t result; /* a function's domain */
    uint32_t layer_count, layers[KB_MAX_LAYERS];
    VEC(KbFact) facts;
} KbSymbol;

typedef enum { KB_MIN, KB_MAX, KB_MEAN, KB_HARMONIC, KB_PMEAN, KB_PMEAN_ERROR } KbAggregation;

typedef struct {
    KbAggregation kind;
    double p;
} KbAggregator;

typedef struct KbVariable {
    const char *name;
    uint32_t domain;
    /* The variable whose loop it shares: itself, or the first of its diagonal. */
    const struct KbVariable *leader;
} KbVariable;

typedef enum { KB_VARIABLE, KB_CONSTANT, KB_APPLICATION } KbTermKind;

typedef struct KbTerm {
    KbTermKind kind;
    uint32_t domain;
    uint32_t index; /* of the constant or the function */
    const KbVariable *variable;
    struct KbTerm *arguments;
} KbTerm;

typedef enum {
    KB_TRUE,
    KB_FALSE,
    KB_ATOM,
    KB_THRESHOLD, /* the atom `left` against a number: 0 or 1 */
    KB_ORDER,     /* two variables or constants, by their place in the domain: 0 or 1 */
    KB_NOT,
    KB_AND,
    KB_OR,
    KB_XOR,
    KB_IMPLIES,
    KB_IFF,
    KB_FORALL,
    KB_EXISTS,
} KbFormulaKind;

typedef struct KbFormula {
    KbFormulaKind kind;
    const char *text;                     /* a quantifier, as written */
    const struct KbFormula *left, *right; /* a quantifier's body, and its guard or NULL */
    uint32_t predicate;
    uint32_t number; /* of an atom, among all those of the knowledge base */
    KbTerm *terms;
    const char *comparison; /* spelled as in C */
    double threshold;
    KbVariable *variables;
    uint32_t variable_count;
    KbAggregator aggregator;
} KbFormula;

typedef struct {
    const char *name; /* its text, if it has none */
    const char *text;
    bool query;
    double low, high;
    const KbFormula *formula;
} KbRule;

/* More values for variables: a function applied to every tuple from a run of each domain. */
typedef struct {
    uint32_t function;
    uint32_t place; /* of the first result in its domain */
    uint32_t first[KB_MAX_ARITY], count[KB_MAX_ARITY];
} KbUnfolding;

typedef enum { KB_LUKASIEWICZ, KB_PRODUCT, KB_GODEL } KbSemantics;

typedef enum {
    KB_IMPLY_LUKASIEWICZ,
    KB_IMPLY_REICHENBACH,
    KB_IMPLY_KLEENE_DIENES,
    KB_IMPLY_GODEL,
    KB_IMPLY_GOGUEN,
    KB_IMPLY_DEFAULT, /* `!a | b`, which is the one of the first three that suits the semantics */
} KbImplication;

/* Indexed by the enumerations above; each ends with NULL. */
extern const char *const KB_AGGREGATIONS[], *const KB_SEMANTICS[], *const KB_IMPLICATIONS[];

typedef struct {
    KbSemantics semantics;
    KbImplication implication;
    KbAggregator forall, exists, rules;
    uint32_t depth;
    double max_clauses;
    ltlfc_training training;
} KbSettings;

typedef struct {
    VEC(KbDomain) domains;
    VEC(KbSymbol) predicates, functions;
    VEC(KbRule) rules;
    VEC(KbUnfolding) unfoldings;
    KbSettings settings;
    uint32_t atom_count;
    Arena arena;
} KnowledgeBase;

/* An empty one, with the default settings. */
KnowledgeBase kb_empty(void);
void kb_free(KnowledgeBase *kb);

/* Sets each domain's range to its constants and all closed terms up to the depth in the settings.
 * Returns the domain that would pass KB_MAX_RANGE, or KB_NONE. */
uint32_t kb_unfold(KnowledgeBase *kb);

/* How many instances of its bodies one evaluation of the formula visits. */
double kb_ground_clauses(const KnowledgeBase *kb, const KbFormula *formula);

#endif
