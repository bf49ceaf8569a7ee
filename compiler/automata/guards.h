/* An automaton's edges, each with a short formula for the steps that take it. */
#ifndef AUTOMATA_GUARDS_H
#define AUTOMATA_GUARDS_H

#include "automata/dfa.h"
#include "base/text.h"

typedef struct {
    uint32_t variable;
    const bool *allowed; /* [the variable's size]: some values, but not all */
} Literal;

/* A conjunction over distinct variables, in declaration order; of none, true. */
typedef struct {
    size_t count;
    const Literal *literals;
} Cube;

/* The guard is the disjunction of the cubes: each as wide as can be, so they may overlap. */
typedef struct {
    uint32_t from, to;
    size_t count;
    const Cube *cubes;
} Edge;

typedef struct {
    VEC(Edge) list; /* by source, then by target */
    Arena arena;
} Edges;

/* The number of pairs of states with an edge, counted no further than `enough`. */
size_t dfa_count_edges(const Dfa *dfa, size_t enough);

/* Fails with STATUS_LIMIT when the guards have more than `max_cubes` cubes in all, as a parity of
 * many Booleans does. */
bool dfa_edges(const Dfa *dfa, size_t max_cubes, Edges *edges, Error *error);
void edges_free(Edges *edges);

/* In the spec language: "a & !b | x = one". */
void print_guard(Text *out, const Vocabulary *vocabulary, const Edge *edge);

#endif
