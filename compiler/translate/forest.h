/* Decision diagrams under construction. They are laid out as in dfa.h, except that a node starts
 * with its level: the place of its variable in the order, from the root down. */
#ifndef TRANSLATE_FOREST_H
#define TRANSLATE_FOREST_H

#include "translate/pair_map.h"

/* The leaves of a diagram that stands for a Boolean function. */
enum { DIAGRAM_FALSE = 1, DIAGRAM_TRUE = 3 };

#define LEAF_LEVEL UINT32_MAX
#define ALWAYS_INLINE inline __attribute__((always_inline))

typedef struct {
    Budget *budget;
    const uint32_t *arities; /* by level; borrowed */
    Numbers words;
    size_t node_count;
    Numbers pending; /* a stack of the children of unfinished nodes */
} Forest;

static inline Diagram diagram_leaf(uint32_t state) {
    return 2 * state + 1;
}

/* Distinct for each node, since none has fewer than three words: a compact index for side tables.
 */
static inline uint32_t node_index(Diagram node) {
    return node / 6;
}

static inline size_t forest_index_count(const Forest *forest) {
    return forest->words.count / 3;
}

/* Whether every node has two children. */
static inline bool forest_is_binary(const Forest *forest) {
    return forest->words.count == 3 * forest->node_count;
}

static inline uint32_t forest_level(const Forest *forest, Diagram diagram) {
    return diagram_is_leaf(diagram) ? LEAF_LEVEL : forest->words.items[diagram_offset(diagram)];
}

static inline uint32_t forest_arity(const Forest *forest, Diagram node) {
    return forest->arities[forest->words.items[diagram_offset(node)]];
}

static inline Diagram forest_child(const Forest *forest, Diagram node, uint32_t value) {
    return forest->words.items[diagram_offset(node) + 1 + value];
}

/* What remains of a diagram, rooted at `level` or below, once that level has this value. */
static inline Diagram forest_cofactor(const Forest *forest, Diagram diagram, uint32_t level,
                                      uint32_t value) {
    return forest_level(forest, diagram) == level ? forest_child(forest, diagram, value) : diagram;
}

typedef struct {
    Diagram low, high;
} Fork;

/* Both cofactors by a two-valued level, given whether the diagram starts by testing it. */
static inline Fork forest_fork(const Forest *forest, Diagram diagram, bool tests) {
    return tests ? (Fork){forest_child(forest, diagram, 0), forest_child(forest, diagram, 1)}
                 : (Fork){diagram, diagram};
}

/* Children first: for (node = 0; node < forest_end(forest); node = forest_after(forest, node)) */
static inline Diagram forest_end(const Forest *forest) {
    return 2 * (Diagram)forest->words.count;
}

static inline Diagram forest_after(const Forest *forest, Diagram node) {
    return forest_is_binary(forest) ? node + 6 : node + 2 * (1 + forest_arity(forest, node));
}

static inline Diagram forest_append(Forest *forest, uint32_t level, const Diagram *children,
                                    uint32_t arity) {
    if (!BUDGET_RESERVE(forest->budget, forest->words, 1 + arity))
        return DIAGRAM_FALSE;
    Diagram node = forest_end(forest);
    uint32_t *words = forest->words.items + forest->words.count;
    words[0] = level;
    for (uint32_t value = 0; value < arity; value++)
        words[1 + value] = children[value];
    forest->words.count += 1 + arity;
    forest->node_count++;
    return node;
}

/* A new node of a two-valued level, or the child if both are the same. */
static inline Diagram forest_branch(Forest *forest, uint32_t level, Diagram low, Diagram high) {
    return low == high ? low : forest_append(forest, level, (Diagram[]){low, high}, 2);
}

/* The same for any level: push a child for each value, then finish the node. */
static inline void forest_push(Forest *forest, Diagram child) {
    (void)BUDGET_PUSH(forest->budget, forest->pending, child);
}

Diagram forest_finish(Forest *forest, uint32_t level);

/* Takes back the children pushed for a node; NULL if they are all the `same`. */
const Diagram *forest_pop(Forest *forest, uint32_t level, Diagram *same);

void forest_free(Forest *forest);

#endif
