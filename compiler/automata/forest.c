#include "automata/forest.h"

#include <string.h>

static uint64_t hash_node(uint32_t level, const Diagram *children, uint32_t arity) {
    uint64_t hash = level;
    for (uint32_t value = 0; value < arity; value++)
        hash = (hash + children[value]) * 0x9e3779b97f4a7c15u + (hash >> 29);
    return hash >> 32;
}

static bool grow_unique(Forest *forest) {
    size_t size = forest->unique.count ? 4 * forest->unique.count : 256;
    Numbers grown = {0};
    if (!BUDGET_ZEROS(forest->budget, grown, size))
        return false;
    BUDGET_FREE(forest->budget, forest->unique);
    forest->unique = grown;
    for (Diagram node = 0; node < forest_end(forest); node = forest_after(forest, node)) {
        const uint32_t *words = forest->words.items + diagram_offset(node);
        size_t at = hash_node(words[0], words + 1, forest->arities[words[0]]);
        while (grown.items[at & (size - 1)])
            at++;
        grown.items[at & (size - 1)] = node + 1;
    }
    return true;
}

static inline Diagram intern(Forest *forest, uint32_t level, const Diagram *children,
                             uint32_t arity) {
    if (2 * forest->node_count >= forest->unique.count && !grow_unique(forest))
        return DIAGRAM_FALSE;
    uint32_t *slot;
    for (size_t at = hash_node(level, children, arity);; at++) {
        slot = &forest->unique.items[at & (forest->unique.count - 1)];
        if (!*slot)
            break;
        const uint32_t *words = forest->words.items + diagram_offset(*slot);
        if (words[0] == level && memcmp(words + 1, children, arity * sizeof *words) == 0)
            return *slot - 1;
    }
    if (!BUDGET_RESERVE(forest->budget, forest->words, 1 + arity))
        return DIAGRAM_FALSE;
    Diagram node = forest_end(forest);
    uint32_t *words = forest->words.items + forest->words.count;
    words[0] = level;
    memcpy(words + 1, children, arity * sizeof *words);
    forest->words.count += 1 + arity;
    forest->node_count++;
    *slot = node + 1;
    return node;
}

Diagram forest_branch(Forest *forest, uint32_t level, Diagram low, Diagram high) {
    return low == high ? low : intern(forest, level, (Diagram[]){low, high}, 2);
}

Diagram forest_finish(Forest *forest, uint32_t level) {
    if (forest->budget->stop) {
        forest->pending.count = 0;
        return DIAGRAM_FALSE;
    }
    uint32_t arity = forest->arities[level];
    forest->pending.count -= arity;
    const Diagram *children = forest->pending.items + forest->pending.count;
    if (arity == 2)
        return forest_branch(forest, level, children[0], children[1]);
    forest->budget->work += arity / 4;
    for (uint32_t value = 1; value < arity; value++)
        if (children[value] != children[0])
            return intern(forest, level, children, arity);
    return children[0];
}

void forest_seal(Forest *forest) {
    BUDGET_FREE(forest->budget, forest->unique);
    BUDGET_FREE(forest->budget, forest->pending);
}

void forest_free(Forest *forest) {
    forest_seal(forest);
    BUDGET_FREE(forest->budget, forest->words);
    forest->node_count = 0;
}
