#include "translate/forest.h"

const Diagram *forest_pop(Forest *forest, uint32_t level, Diagram *same) {
    *same = DIAGRAM_FALSE;
    if (forest->budget->stop)
        return NULL;
    uint32_t arity = forest->arities[level];
    forest->pending.count -= arity;
    const Diagram *children = forest->pending.items + forest->pending.count;
    *same = children[0];
    for (uint32_t value = 1; value < arity; value++)
        if (children[value] != children[0])
            return children;
    return NULL;
}

Diagram forest_finish(Forest *forest, uint32_t level) {
    Diagram same;
    const Diagram *children = forest_pop(forest, level, &same);
    return children ? forest_append(forest, level, children, forest->arities[level]) : same;
}

void forest_free(Forest *forest) {
    BUDGET_FREE(forest->budget, forest->words);
    BUDGET_FREE(forest->budget, forest->pending);
    forest->node_count = 0;
}
