#include "translate/unique.h"

static inline uint32_t hash_node(uint32_t level, const Diagram *children, uint32_t arity) {
    uint64_t hash = level;
    for (uint32_t value = 0; value < arity; value++)
        hash = (hash + children[value]) * 0x9e3779b97f4a7c15u + (hash >> 29);
    return (uint32_t)(hash >> 32);
}

static bool grow_table(Unique *unique, Budget *budget) {
    size_t size = unique->table.count ? 2 * unique->table.count : 64;
    Unique grown = {0};
    if (!BUDGET_ZEROS(budget, grown.table, size))
        return false;
    for (size_t i = 0; i < unique->table.count; i++) {
        UniqueEntry entry = unique->table.items[i];
        if (!entry.node)
            continue;
        size_t at = entry.hash;
        while (grown.table.items[at & (size - 1)].node)
            at++;
        grown.table.items[at & (size - 1)] = entry;
    }
    BUDGET_FREE(budget, unique->table);
    unique->table = grown.table;
    return true;
}

static inline bool matches(const Forest *forest, Diagram node, uint32_t level,
                           const Diagram *children, uint32_t arity) {
    bool same = forest_level(forest, node) == level;
    for (uint32_t value = 0; same && value < arity; value++)
        same = forest_child(forest, node, value) == children[value];
    return same;
}

/* Where the node is or belongs; NULL if there is no room. */
static ALWAYS_INLINE uint32_t *place_of(Unique *unique, const Forest *forest, uint32_t level,
                                        const Diagram *children, uint32_t arity) {
    uint32_t youngest = 0;
    for (uint32_t value = 0; value < arity; value++) {
        uint32_t birth = diagram_is_leaf(children[value]) ? 0 : 1 + node_index(children[value]);
        youngest = birth > youngest ? birth : youngest;
    }
    if (!BUDGET_EXTEND(forest->budget, unique->first_parents, youngest + 1))
        return NULL;
    uint32_t *first = &unique->first_parents.items[youngest];
    if (!*first || matches(forest, *first - 1, level, children, arity))
        return first;
    if (3 * unique->load >= 2 * unique->table.count && !grow_table(unique, forest->budget))
        return NULL;
    uint32_t hash = hash_node(level, children, arity);
    for (size_t at = hash;; at++) {
        UniqueEntry *entry = &unique->table.items[at & (unique->table.count - 1)];
        if (!entry->node) {
            unique->load++;
            entry->hash = hash;
            return &entry->node;
        }
        if (entry->hash == hash && matches(forest, entry->node - 1, level, children, arity))
            return &entry->node;
    }
}

static ALWAYS_INLINE Diagram intern(Unique *unique, Forest *forest, uint32_t level,
                                    const Diagram *children, uint32_t arity) {
    uint32_t *place = place_of(unique, forest, level, children, arity);
    if (place && !*place && BUDGET_RESERVE(forest->budget, forest->words, 1 + arity))
        *place = forest_append(forest, level, children, arity) + 1;
    return place && *place ? *place - 1 : DIAGRAM_FALSE;
}

Diagram unique_branch(Unique *unique, Forest *forest, uint32_t level, Diagram low, Diagram high) {
    return low == high ? low : intern(unique, forest, level, (Diagram[]){low, high}, 2);
}

Diagram unique_finish(Unique *unique, Forest *forest, uint32_t level) {
    Diagram same;
    const Diagram *children = forest_pop(forest, level, &same);
    return children ? intern(unique, forest, level, children, forest->arities[level]) : same;
}

void unique_free(Unique *unique, Budget *budget) {
    BUDGET_FREE(budget, unique->first_parents);
    BUDGET_FREE(budget, unique->table);
}
