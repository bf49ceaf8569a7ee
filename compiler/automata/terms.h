/* Formulas boiled down for translation: seven operators, free negation, constants folded away. */
#ifndef AUTOMATA_TERMS_H
#define AUTOMATA_TERMS_H

#include "automata/pair_map.h"

/* Twice the index of a node, plus one if it is negated. Operands come before their users. */
typedef uint32_t Term;

enum { TERM_FALSE, TERM_TRUE };

/* Nodes are OP_FALSE, OP_ATOM, OP_AND, OP_XOR, OP_NEXT, OP_UNTIL, OP_YESTERDAY and OP_SINCE, with
 * terms for operands. Atoms number their variables by first appearance. */
typedef struct {
    Budget *budget;
    const Spec *spec;
    FormulaPool pool;
    Numbers variables; /* the vocabulary's number for each of ours */
    PairMap variable_numbers, lowered;
    Numbers visits; /* by node: the last walk that met it */
    uint32_t walk;
} Terms;

static inline Term term_not(Term term) {
    return term ^ 1;
}

static inline bool term_is_negated(Term term) {
    return term & 1;
}

static inline uint32_t term_index(Term term) {
    return term >> 1;
}

static inline FormulaNode term_node(const Terms *terms, Term term) {
    return formula_node(&terms->pool, term_index(term));
}

Terms terms_empty(Budget *budget, const Spec *spec);
void terms_free(Terms *terms);

/* Takes time in proportion to the part of the formula that is new. */
Term term_of_formula(Terms *terms, Formula formula);

Term term_and(Terms *terms, Term left, Term right);
Term term_next(Terms *terms, Term operand);
Term term_until(Terms *terms, Term left, Term right);

/* Appends the nodes of a term, each once and not negated: left to right, operands first. */
void term_list_nodes(Terms *terms, Term root, Numbers *nodes);

#endif
