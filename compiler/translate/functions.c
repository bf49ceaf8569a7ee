#include "translate/functions.h"

#include "base/compare.h"

static Choice *cache_entry(const Functions *functions, Diagram f, Diagram g, Diagram h) {
    size_t hash = hash_pair(f, g + h * 0x85ebca6bu);
    return &functions->cache.items[hash & (functions->cache.count - 1)];
}

/* The cache keeps pace with the forest. */
static void grow_cache(Functions *functions) {
    Budget *budget = functions->forest.budget;
    Functions grown = {0};
    if (!BUDGET_ZEROS(budget, grown.cache,
                      functions->cache.count ? 2 * functions->cache.count : 256))
        return;
    for (size_t i = 0; i < functions->cache.count; i++) {
        Choice old = functions->cache.items[i];
        *cache_entry(&grown, old.condition, old.then, old.otherwise) = old;
    }
    BUDGET_FREE(budget, functions->cache);
    functions->cache = grown.cache;
}

static Diagram choose_anew(Functions *functions, Diagram f, Diagram g, Diagram h);

static inline Diagram choose(Functions *functions, Diagram f, Diagram g, Diagram h) {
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
    return choose_anew(functions, f, g, h);
}

static Diagram choose_anew(Functions *functions, Diagram f, Diagram g, Diagram h) {
    Forest *forest = &functions->forest;
    if (!budget_enter(forest->budget))
        return DIAGRAM_FALSE;
    uint32_t f_level = forest_level(forest, f), g_level = forest_level(forest, g);
    uint32_t h_level = forest_level(forest, h), level = smaller(f_level, smaller(g_level, h_level));
    Diagram result;
    if (forest->arities[level] == 2) {
        Fork x = forest_fork(forest, f, f_level == level);
        Fork y = forest_fork(forest, g, g_level == level);
        Fork z = forest_fork(forest, h, h_level == level);
        Diagram low = choose(functions, x.low, y.low, z.low);
        result = function_branch(functions, level, low, choose(functions, x.high, y.high, z.high));
    } else {
        for (uint32_t value = 0; value < forest->arities[level]; value++)
            forest_push(forest, choose(functions, forest_cofactor(forest, f, level, value),
                                       forest_cofactor(forest, g, level, value),
                                       forest_cofactor(forest, h, level, value)));
        result = function_finish(functions, level);
    }
    budget_leave(forest->budget);
    if (forest->node_count > functions->cache.count)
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

Signed signed_literal(Functions *functions, uint32_t level, uint32_t value) {
    Forest *forest = &functions->forest;
    for (uint32_t other = 0; other < forest->arities[level]; other++)
        forest_push(forest, other == value ? DIAGRAM_TRUE : DIAGRAM_FALSE);
    return (Signed){function_finish(functions, level), false};
}

Diagram signed_diagram(Functions *functions, Signed f) {
    return f.negated ? function_choose(functions, f.diagram, DIAGRAM_FALSE, DIAGRAM_TRUE)
                     : f.diagram;
}

/* The result has the sign of g, so where f is settled it shares g's nodes and need not copy them.
 */
static Signed and_keeping_sign(Functions *functions, Signed f, Signed g) {
    Diagram zero = g.negated ? DIAGRAM_TRUE : DIAGRAM_FALSE;
    return (Signed){function_choose(functions, f.diagram, f.negated ? zero : g.diagram,
                                    f.negated ? g.diagram : zero),
                    g.negated};
}

/* The younger operand is usually the larger. */
Signed signed_and(Functions *functions, Signed f, Signed g) {
    bool swap =
        diagram_is_leaf(g.diagram) || (!diagram_is_leaf(f.diagram) && g.diagram < f.diagram);
    return and_keeping_sign(functions, swap ? g : f, swap ? f : g);
}

Signed signed_or(Functions *functions, Signed f, Signed g) {
    return signed_not(signed_and(functions, signed_not(f), signed_not(g)));
}

Signed signed_xor(Functions *functions, Signed f, Signed g) {
    Diagram opposite = signed_diagram(functions, (Signed){g.diagram, true});
    return (Signed){function_choose(functions, f.diagram, opposite, g.diagram),
                    f.negated != g.negated};
}

/* Filters first, since they keep the rest small; then from the bottom of the order up, so that each
 * link is mostly laid on top of the others. */
static int by_turn(const void *a, const void *b) {
    const Link *left = a, *right = b;
    if (left->filter != right->filter)
        return left->filter ? -1 : 1;
    int level = compare_numbers(right->level, left->level);
    return level ? level : compare_numbers(left->place, right->place);
}

/* Each step passes over the larger operand, so small links are gathered first, until the nodes
 * made for them are the square root of those made for the chain that they join. */
Signed signed_chain(Functions *functions, Connective *join, Link *links, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        links[i].level = forest_level(&functions->forest, links[i].function.diagram);
        links[i].place = i;
        links[i].cost = 2;
    }
    qsort(links, count, sizeof *links, by_turn);
    Link *top = links;
    for (size_t i = 1; i < count; i++) {
        *++top = links[i];
        for (; top > links && (i + 1 == count || top->cost * top->cost >= top[-1].cost); top--) {
            size_t before = functions->forest.node_count;
            top[-1].function = join(functions, top->function, top[-1].function);
            top[-1].cost += top->cost + functions->forest.node_count - before;
        }
    }
    return top->function;
}

void functions_free(Functions *functions) {
    BUDGET_FREE(functions->forest.budget, functions->cache);
    unique_free(&functions->unique, functions->forest.budget);
    forest_free(&functions->forest);
}
