#include "translate/order.h"

typedef struct {
    uint32_t variable;
    uint32_t depth; /* how many temporal operators wait for it, at most */
} Use;

typedef VEC(Use) Uses;

static void deepen(Terms *terms, Term term, uint32_t depth) {
    Traits *traits = &terms->traits.items[term_index(term)];
    traits->depth = depth > traits->depth ? depth : traits->depth;
}

static void list_uses(Terms *terms, Term root, Uses *uses) {
    Numbers nodes = {0};
    term_list_nodes(terms, root, &nodes);
    for (size_t i = 0; i < nodes.count; i++)
        terms->traits.items[term_index(nodes.items[i])].depth = 0;
    for (size_t i = nodes.count; i-- > 0;) {
        FormulaNode node = term_node(terms, nodes.items[i]);
        uint32_t depth = term_traits(terms, nodes.items[i]).depth;
        if (node.op == OP_ATOM)
            (void)BUDGET_PUSH(terms->budget, *uses, (Use){node.variable, depth});
        if (operator_arity(node.op) > 0)
            deepen(terms, node.left, depth + (node.op == OP_NEXT));
        if (operator_arity(node.op) > 1)
            deepen(terms, node.right, depth + (node.op == OP_UNTIL));
    }
    BUDGET_FREE(terms->budget, nodes);
}

static int written(const void *a, const void *b) {
    return compare_numbers(((const Use *)a)->variable, ((const Use *)b)->variable);
}

static int reversed(const void *a, const void *b) {
    return written(b, a);
}

static int awaited_first(const void *a, const void *b) {
    int deeper = compare_numbers(((const Use *)b)->depth, ((const Use *)a)->depth);
    return deeper ? deeper : written(a, b);
}

Order order_of(Terms *terms, const Factor *factors, size_t count, OrderKind kind) {
    static int (*const comparisons[ORDER_KINDS])(const void *, const void *) = {written, reversed,
                                                                                awaited_first};
    Budget *budget = terms->budget;
    Uses uses = {0};
    for (size_t i = 0; i < count; i++)
        list_uses(terms, factors[i].term, &uses);
    if (uses.count)
        qsort(uses.items, uses.count, sizeof *uses.items, comparisons[kind]);
    Order order = {0};
    for (size_t i = 0; i < uses.count && !budget->stop; i++) {
        uint32_t level, variable = terms->variables.items[uses.items[i].variable];
        if (pair_map_get(&order.levels, uses.items[i].variable, 0, &level))
            continue;
        pair_map_put(budget, &order.levels, uses.items[i].variable, 0,
                     (uint32_t)order.variables.count);
        (void)BUDGET_PUSH(budget, order.variables, variable);
        (void)BUDGET_PUSH(budget, order.arities,
                          terms->spec->vocabulary.variables.items[variable].size);
    }
    BUDGET_FREE(budget, uses);
    return order;
}

uint32_t order_level(const Order *order, uint32_t variable) {
    uint32_t level;
    pair_map_get(&order->levels, variable, 0, &level);
    return level;
}

void order_free(Budget *budget, Order *order) {
    BUDGET_FREE(budget, order->variables);
    BUDGET_FREE(budget, order->arities);
    pair_map_free(budget, &order->levels);
}
