#include "automata/functions.h"

Diagram function_literal(Functions *functions, uint32_t level, uint32_t value) {
    Forest *forest = &functions->forest;
    for (uint32_t other = 0; other < forest->arities[level]; other++)
        forest_push(forest, other == value ? DIAGRAM_TRUE : DIAGRAM_FALSE);
    return forest_finish(forest, level);
}

static Choice *cache_entry(const Functions *functions, Diagram f, Diagram g, Diagram h) {
    size_t hash = hash_pair(f, g + h * 0x85ebca6bu);
    return &functions->cache.items[hash & (functions->cache.count - 1)];
}

/* The cache keeps pace with the forest. */
static void grow_cache(Functions *functions) {
    Budget *budget = functions->forest.budget;
    Functions grown = {0};
    if (!BUDGET_ZEROS(budget, grown.cache,
                      functions->cache.count ? 4 * functions->cache.count : 256))
        return;
    for (size_t i = 0; i < functions->cache.count; i++) {
        Choice old = functions->cache.items[i];
        *cache_entry(&grown, old.condition, old.then, old.otherwise) = old;
    }
    BUDGET_FREE(budget, functions->cache);
    functions->cache = grown.cache;
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static Diagram choose(Functions *functions, Diagram f, Diagram g, Diagram h) {
    if (diagram_is_leaf(f))
        return f == DIAGRAM_TRUE ? g : h;
    g = g == f ? DIAGRAM_TRUE : g;
    h = h == f ? DIAGRAM_FALSE : h;
    if (g == h)
        return g;
    if (g == DIAGRAM_TRUE && h == DIAGRAM_FALSE)
        return f;
    const Choice *known = cache_entry(functions, f, g, h);
    if (known->condition == f && known->then == g && known->otherwise == h)
        return known->result;

    Forest *forest = &functions->forest;
    if (!budget_enter(forest->budget))
        return DIAGRAM_FALSE;
    uint32_t level =
        least(forest_level(forest, f), least(forest_level(forest, g), forest_level(forest, h)));
    for (uint32_t value = 0; value < forest->arities[level]; value++)
        forest_push(forest, choose(functions, forest_cofactor(forest, f, level, value),
                                   forest_cofactor(forest, g, level, value),
                                   forest_cofactor(forest, h, level, value)));
    Diagram result = forest_finish(forest, level);
    budget_leave(forest->budget);
    if (forest->node_count > 2 * functions->cache.count)
        grow_cache(functions);
    if (!forest->budget->stop)
        *cache_entry(functions, f, g, h) = (Choice){f, g, h, result};
    return result;
}

Diagram function_choose(Functions *functions, Diagram condition, Diagram then, Diagram otherwise) {
    if (!functions->cache.count)
        grow_cache(functions);
    if (functions->forest.budget->stop)
        return DIAGRAM_FALSE;
    return choose(functions, condition, then, otherwise);
}

void functions_free(Functions *functions) {
    BUDGET_FREE(functions->forest.budget, functions->cache);
    forest_free(&functions->forest);
}
