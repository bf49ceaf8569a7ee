/* Two automata run side by side. */
#include "automata/automaton.h"

enum { NO_LEAF = -2 };

typedef struct {
    uint32_t left, right;
} StatePair;

typedef struct {
    const Automaton *left, *right;
    ProductKind kind;
    Diagram left_dead, right_dead; /* the leaves that settle a conjunction, or NO_LEAF */
    Automaton result;
    VEC(StatePair) pairs; /* by state of the result */
    PairMap known;
} Product;

static Diagram dead_leaf(const Automaton *automaton) {
    for (uint32_t state = 0; state < automaton_state_count(automaton); state++)
        if (automaton->transitions.items[state] == diagram_leaf(state) &&
            !automaton->accepting.items[state])
            return diagram_leaf(state);
    return (Diagram)NO_LEAF;
}

static Diagram add_pair(Product *product, StatePair pair) {
    bool left = product->left->accepting.items[pair.left];
    bool right = product->right->accepting.items[pair.right];
    (void)BUDGET_PUSH(product->result.forest.budget, product->pairs, pair);
    return automaton_add_state(&product->result,
                               product->kind == PRODUCT_AND ? left && right : left != right);
}

static Diagram combine(Product *product, Diagram a, Diagram b) {
    if (a == product->left_dead || b == product->right_dead) {
        a = product->left_dead == (Diagram)NO_LEAF ? diagram_leaf(0) : product->left_dead;
        b = product->right_dead == (Diagram)NO_LEAF ? diagram_leaf(0) : product->right_dead;
    }
    Diagram result;
    if (pair_map_get(&product->known, a, b, &result))
        return result;
    Forest *forest = &product->result.forest;
    if (!budget_enter(forest->budget))
        return DIAGRAM_FALSE;
    const Forest *left = &product->left->forest, *right = &product->right->forest;
    uint32_t left_level = forest_level(left, a), right_level = forest_level(right, b);
    uint32_t level = left_level < right_level ? left_level : right_level;
    if (level == LEAF_LEVEL) {
        result = add_pair(product, (StatePair){diagram_state(a), diagram_state(b)});
    } else {
        for (uint32_t value = 0; value < forest->arities[level]; value++)
            forest_push(forest, combine(product, forest_cofactor(left, a, level, value),
                                        forest_cofactor(right, b, level, value)));
        result = forest_finish(forest, level);
    }
    budget_leave(forest->budget);
    pair_map_put(forest->budget, &product->known, a, b, result);
    return result;
}

Automaton automaton_product(const Automaton *left, const Automaton *right, ProductKind kind) {
    Budget *budget = left->forest.budget;
    Product product = {left,
                       right,
                       kind,
                       (Diagram)NO_LEAF,
                       (Diagram)NO_LEAF,
                       .result = automaton_empty(budget, left->forest.arities)};
    if (budget->stop)
        return product.result;
    if (kind == PRODUCT_AND) {
        product.left_dead = dead_leaf(left);
        product.right_dead = dead_leaf(right);
    }
    product.result.start = combine(&product, left->start, right->start);
    for (size_t state = 0; state < product.pairs.count && !budget->stop; state++) {
        StatePair pair = product.pairs.items[state];
        Diagram next = combine(&product, left->transitions.items[pair.left],
                               right->transitions.items[pair.right]);
        (void)BUDGET_PUSH(budget, product.result.transitions, next);
    }
    BUDGET_FREE(budget, product.pairs);
    pair_map_free(budget, &product.known);
    forest_seal(&product.result.forest);
    return product.result;
}
