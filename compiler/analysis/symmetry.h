/* The parts of the search for a minimal automaton's symmetries. A symmetry permutes points: the
 * classes of a classifier's values, and the two literals of each Boolean that matters. */
#ifndef ANALYSIS_SYMMETRY_H
#define ANALYSIS_SYMMETRY_H

#include "analysis/ground_symbol.h"
#include "automata/dfa.h"

#define NO_POINT UINT32_MAX

typedef struct {
    uint32_t symbol; /* an index into the grounding's symbols */
    uint32_t value;  /* of the variable */
} Point;

typedef struct {
    const Dfa *dfa;
    const GroundSymbol *symbols;
    VEC(Point) points;    /* a Boolean's two are neighbours, false then true */
    uint32_t *first_slot; /* of each variable, and one more: a slot is a variable with a value */
    uint32_t *point_of;   /* each slot's point; NO_POINT for all but the first value of a class */
    int64_t steps_left;
} Board;

/* False once the budget is used up. */
static inline bool board_spend(Board *board, size_t steps) {
    board->steps_left -= (int64_t)steps;
    return board->steps_left >= 0;
}

static inline uint32_t board_point(const Board *board, uint32_t variable, uint32_t value) {
    return board->point_of[board->first_slot[variable] + value];
}

/* A Boolean's other literal; a class is its own. */
static inline uint32_t board_opposite(const Board *board, uint32_t point) {
    Point self = board->points.items[point];
    return !board->symbols[self.symbol].boolean ? point : self.value ? point - 1 : point + 1;
}

/* symmetry_colours.c. Colours are hashes of how points behave, computed so that any symmetry that
 * keeps the colours before refinement keeps them after. A collision only costs time. */
typedef uint64_t Colour;
typedef struct Refiner Refiner;

Colour colour_mix(Colour a, Colour b);
Refiner *refiner_new(Board *board);
void refine_colours(Refiner *refiner, Colour *colours);
void refiner_free(Refiner *refiner);

/* symmetry_check.c. Exactly whether a permutation of the points keeps every trace's label; false
 * too if the budget runs out. */
typedef struct Checker Checker;

Checker *checker_new(Board *board);
bool is_symmetry(Checker *checker, const uint32_t *permutation);
void checker_free(Checker *checker);

/* symmetry_search.c. Permutations that generate all the symmetries, unless the budget runs out. */
typedef VEC(uint32_t *) Permutations;

Permutations find_symmetries(Board *board);

#endif
