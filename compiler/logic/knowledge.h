/* A Real Logic knowledge base, with every name resolved and every type checked. */
#ifndef LOGIC_KNOWLEDGE_H
#define LOGIC_KNOWLEDGE_H

#include "base/logic_table.h"
#include "logic/expr.h"

enum {
    KB_MAX_ARITY = LTLFC_MAX_ARITY,
    KB_MAX_LAYERS = LTLFC_MAX_LAYERS,
    KB_MAX_STAGES = 64,               /* of a schedule */
    KB_MAX_VARIABLES = LTLFC_MAX_KEY, /* bound at one place in a formula */
    KB_MAX_NESTING = 500,             /* of a formula, its terms included */
    KB_MAX_DEPTH = 8,                 /* of the terms that variables range over */
    KB_MAX_WIDTH = 4096,              /* of a vector or a layer */
    KB_MAX_SYMBOLS = 1000,            /* domains, predicates and functions, each */
    KB_MAX_RULES = 2000,              /* and queries, together; facts do not count */
    KB_MAX_NODES = 50000,             /* atoms, terms and connectives in all of those */
    KB_MAX_RANGE = 1000000,           /* constants and terms in a domain */
    KB_MAX_CONSTANTS = 2000000,       /* in all */
    KB_MAX_FACTS = 1000000,           /* in all */
    KB_MAX_NUMBERS = 4000000,         /* in all the fixed vectors */
};

#define KB_NONE UINT32_MAX

typedef struct {
    ltlfc_domain about; /* all but its constants and their vectors */
    Names constants;
    Names features;      /* their columns, if a table is compiled in */
    VEC(uint32_t) fixed; /* the constants whose vectors are given, in order */
    VEC(float) values;   /* those vectors */
    uint32_t range;      /* a variable's values: the constants, then the unfolded terms */
    bool written;        /* its constants are in the text, so no file can replace them */
    bool whole;          /* it is numbered by integers */
} KbDomain;

/* A ground atom with the interval that its truth should lie in. */
typedef struct {
    const uint32_t *constants;
    double low, high;
    const char *name; /* of the rule that states it; optional */
    bool negated;     /* that rule negates the atom; the interval is the atom's all the same */
    uint32_t reading; /* as in ltlfc_fact */
} KbFact;

/* A predicate or a function. */
typedef struct {
    ltlfc_symbol about; /* all but its facts, table and arithmetic */
    VEC(KbFact) facts;
    Expr arithmetic;
    uint32_t inputs[KB_MAX_ARITY]; /* of that arithmetic: the one that each argument is */
    Expr slopes[KB_MAX_ARITY];
} KbSymbol;

typedef enum {
    KB_MIN,
    KB_MAX,
    KB_MEAN,
    KB_HARMONIC,
    KB_PMEAN,
    KB_PMEAN_ERROR,
    KB_GEOMETRIC
} KbAggregation;

typedef struct {
    KbAggregation kind;
    uint32_t stages; /* 0 if it takes no p */
    const double *p; /* for each stage of training */
} KbAggregator;

/* A set of the loops that are open at some place in a rule, a bit each. */
typedef uint32_t KbLoops;

typedef struct KbVariable {
    const char *name;
    uint32_t domain;
    /* The variable whose loop it shares: itself, or the first of its diagonal. */
    const struct KbVariable *leader;
    KbLoops loop;
} KbVariable;

typedef enum {
    KB_VARIABLE,
    KB_CONSTANT,
    KB_CELL,        /* what a column holds for its argument; may be empty */
    KB_NUMBERED,    /* the constant that some arithmetic names; there may be none */
    KB_APPLICATION, /* of any other function */
    KB_ARGMAX,      /* the truest last argument of a predicate, given the others */
} KbTermKind;

typedef struct KbTerm {
    KbTermKind kind;
    uint32_t domain;
    uint32_t index; /* of the constant, function or predicate; or the Expr */
    const KbVariable *variable;
    uint32_t argument_count;
    const struct KbTerm *arguments;
    uint32_t identity; /* equal for equal terms */
    uint32_t height;   /* of nested applications */
    KbLoops uses;
} KbTerm;

typedef enum {
    KB_TRUE,
    KB_FALSE,
    KB_ATOM,
    KB_THRESHOLD,  /* the atom `left` against a number: 0 or 1 */
    KB_ORDER,      /* two constants, by their places in the domain: 0 or 1 */
    KB_ARITHMETIC, /* a comparison of numbers: 0 or 1 */
    KB_DEFINED,    /* the term has a value; a condition of quantifiers that nobody writes */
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
    KbLoops uses;                         /* those opened outside it */
    bool fixed;                           /* no training changes it, and it has no quantifier */
    const char *text;                     /* a quantifier, as written */
    const struct KbFormula *left, *right; /* a quantifier's body is on the left */
    uint32_t predicate, term_count;
    const KbTerm *terms;
    ExprOp comparison;
    double threshold;
    Expr arithmetic;
    KbVariable *variables;
    uint32_t variable_count;
    KbAggregator aggregator;
    /* What a quantifier's instances meet: their terms have values, inner ones first, and then each
     * conjunct of the guard holds. */
    const struct KbFormula **conditions;
    uint32_t condition_count;
} KbFormula;

/* What an EXPR_SIGNAL stands for: a term's number, or else an atom's truth. */
typedef struct {
    const KbTerm *term;
    const KbFormula *atom;
} KbInput;

typedef struct {
    const char *name; /* its text, if it has none */
    const char *text;
    bool query;
    double low, high;
    const KbFormula *formula;
} KbRule;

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
    bool standardise;
    ltlfc_training training;
} KbSettings;

typedef struct {
    VEC(KbDomain) domains;
    VEC(KbSymbol) predicates, functions;
    VEC(KbRule) rules;
    VEC(ltlfc_reading) readings;
    VEC(ltlfc_term_table) unfoldings;
    VEC(ltlfc_pair) mentions, diagonals; /* as in ltlfc_theory */
    ExprPool exprs;
    VEC(KbInput) inputs;
    KbSettings settings;
    Arena arena;
} KnowledgeBase;

/* An empty one, with the default settings. */
KnowledgeBase kb_empty(void);
void kb_free(KnowledgeBase *kb);

/* Sets each domain's range to its constants and all closed terms up to the depth in the settings.
 * Returns the domain that would pass KB_MAX_RANGE, or KB_NONE. */
uint32_t kb_unfold(KnowledgeBase *kb);

static inline const ltlfc_domain *kb_domain(const KnowledgeBase *kb, uint32_t domain) {
    return &kb->domains.items[domain].about;
}

static inline const ltlfc_symbol *kb_predicate(const KnowledgeBase *kb, uint32_t predicate) {
    return &kb->predicates.items[predicate].about;
}

static inline const ltlfc_symbol *kb_function(const KnowledgeBase *kb, uint32_t function) {
    return &kb->functions.items[function].about;
}

static inline bool kb_is_quantifier(const KbFormula *formula) {
    return formula->kind == KB_FORALL || formula->kind == KB_EXISTS;
}

/* Whether the term's row is known before anything is computed. */
static inline bool kb_row_is_fixed(const KbTerm *term) {
    return term->kind < KB_APPLICATION;
}

/* Whether no training changes the term's vector, or an input's number, or any input of arithmetic.
 */
bool kb_vector_is_fixed(const KnowledgeBase *kb, const KbTerm *term);
bool kb_input_is_fixed(const KnowledgeBase *kb, KbInput input);
bool kb_arithmetic_is_fixed(const KnowledgeBase *kb, Expr expr);
KbLoops kb_arithmetic_uses(const KnowledgeBase *kb, Expr expr);

/* The loops that a quantifier opens. */
KbLoops kb_loops(const KbFormula *quantifier);
/* Those of them that a fixed condition narrows down, so that their instances are worth listing. */
KbLoops kb_listed_loops(const KbFormula *quantifier);

/* How many instances of its bodies one evaluation of the formula visits, at least: a listed loop,
 * or one over rows that are read when training, counts as one. */
double kb_ground_clauses(const KnowledgeBase *kb, const KbFormula *formula);

#endif
