/* Formulas boiled down for translation: seven operators, free negation, constants folded away. */
#ifndef TRANSLATE_TERMS_H
#define TRANSLATE_TERMS_H

#include "translate/pair_map.h"

/* Twice the index of a node, plus one if it is negated. Operands come before their users. */
typedef uint32_t Term;

enum { TERM_FALSE, TERM_TRUE };

/* A leaf that stands for its definition, which may speak of it at other steps: a bit of a counter,
 * or a state of a `matches`. Its `variable` is the first node of its group. */
#define OP_RECURSIVE OP_MATCHES

typedef struct {
    bool temporal;       /* it has a temporal operator */
    bool unbounded;      /* it has an until or a since */
    bool window;         /* it is a window or a match, whose parts are best expanded together */
    bool past;           /* it has a past operator */
    Term definition;     /* see operator_has_definition */
    uint32_t group_size; /* of an OP_RECURSIVE */
    uint32_t visit;      /* the last walk that met it */
    uint32_t depth;      /* scratch space for that walk */
} Traits;

/* Nodes are OP_FALSE, OP_ATOM, OP_AND, OP_XOR, OP_NEXT, OP_UNTIL, OP_YESTERDAY and OP_SINCE, with
 * terms for operands; and the leaves OP_COMPARE and OP_RECURSIVE. Atoms' variables are numbered by
 * first appearance. */
typedef struct {
    Budget *budget;
    const Spec *spec;
    FormulaPool pool;
    Numbers variables; /* the vocabulary's number for each of ours */
    PairMap variable_numbers, counters;
    VEC(Traits) traits; /* by node */
    uint32_t walk;
} Terms;

static inline Term term_not(Term term) {
    return term ^ 1;
}

static inline bool term_is_negated(Term term) {
    return term & 1;
}

static inline Term term_positive(Term term) {
    return term & ~1u;
}

static inline uint32_t term_index(Term term) {
    return term >> 1;
}

static inline FormulaNode term_node(const Terms *terms, Term term) {
    return formula_node(&terms->pool, term_index(term));
}

static inline bool operator_is_connective(Operator op) {
    return op == OP_FALSE || op == OP_AND || op == OP_XOR;
}

/* A comparison's definition is only a conjunction that mentions each variable that it reads. */
static inline bool operator_has_definition(Operator op) {
    return op == OP_RECURSIVE || op == OP_COMPARE;
}

/* Whether its value at the next step is an obligation of its own. */
static inline bool operator_is_temporal(Operator op) {
    return op != OP_ATOM && !operator_is_connective(op);
}

static inline Traits term_traits(const Terms *terms, Term term) {
    return terms->traits.items[term_index(term)];
}

/* Whether it is worth translating the operands apart. */
static inline bool term_is_composite(const Terms *terms, Term term) {
    Operator op = term_node(terms, term).op;
    return (op == OP_AND || op == OP_XOR) && !term_traits(terms, term).window;
}

/* G a is !(true U !a). */
static inline bool term_is_always(const Terms *terms, Term term) {
    FormulaNode node = term_node(terms, term);
    return term_is_negated(term) && node.op == OP_UNTIL && node.left == TERM_TRUE;
}

Terms terms_empty(Budget *budget, const Spec *spec);
void terms_free(Terms *terms);

Term term_atom(Terms *terms, uint32_t variable, uint32_t value);
Term term_comparison(Terms *terms, FormulaNode node, Term atoms);
Term term_and(Terms *terms, Term left, Term right);
Term term_or(Terms *terms, Term left, Term right);
Term term_xor(Terms *terms, Term left, Term right);
/* OP_NEXT or OP_YESTERDAY. */
Term term_shift(Terms *terms, Operator op, Term operand);
/* OP_UNTIL or OP_SINCE. */
Term term_span(Terms *terms, Operator op, Term left, Term right);
Term term_always(Terms *terms, Term operand);

/* New OP_RECURSIVE leaves, 2 apart, with the `past` and `unbounded` of their definitions to come.
 */
Term term_recursive_group(Terms *terms, uint32_t count, Traits like);
void term_define(Terms *terms, Term term, Term definition);

/* Appends the nodes of a term, each once and not negated: left to right, operands first. A group
 * stays together, and is followed by its definitions. */
void term_list_nodes(Terms *terms, Term root, Numbers *nodes);

#endif
