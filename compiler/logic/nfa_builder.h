/* Regular expressions as automata with no empty moves. */
#ifndef LOGIC_NFA_BUILDER_H
#define LOGIC_NFA_BUILDER_H

#include "logic/nfa.h"

/* States and edges made for one spec, those on the way included. */
enum { MAX_NFA_PARTS = 2000000 };

typedef struct {
    uint32_t from, to;
    Formula guard;
} Move;

typedef VEC(Move) Moves;

/* State 0 starts, and no move leads to it. */
typedef struct {
    uint32_t state_count;
    bool takes_empty;     /* state 0 accepts */
    Moves first, later;   /* those from state 0, and the others */
    VEC(uint32_t) finals; /* the other states that accept */
} Pattern;

/* Once `parts` is past MAX_NFA_PARTS, results are meaningless but can be freed. */
typedef struct {
    FormulaPool *pool;
    size_t parts;
} PatternBuilder;

/* One step at which the guard holds. */
Pattern pattern_step(PatternBuilder *builder, Formula guard);

/* Each of these leaves its result in `a`, and frees `b`. */
typedef void PatternJoin(PatternBuilder *builder, Pattern *a, Pattern *b);
PatternJoin pattern_then;       /* a ; b */
PatternJoin pattern_overlap;    /* a : b, which share a step */
PatternJoin pattern_either;     /* a | b */
PatternJoin pattern_both;       /* a && b */
PatternJoin pattern_both_start; /* a & b, of which one may end sooner */

/* `to` may be UNBOUNDED. */
void pattern_repeat(PatternBuilder *builder, Pattern *a, uint64_t from, uint64_t to);
void pattern_free(Pattern *pattern);

Nfa nfa_of_pattern(Arena *arena, const Pattern *pattern);
/* `accepting` is borrowed, and must live as long as the arena. */
Nfa nfa_of_moves(Arena *arena, uint32_t state_count, const bool *accepting, const Moves *moves);

#endif
