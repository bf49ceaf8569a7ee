/* Two automata run side by side. Each pair of diagrams is combined once. The results are kept in a
 * hash table, or in a grid with a cell for every pair once that would be full enough: a grid is
 * walked nearly in order, which is several times faster. */
#include "translate/automaton.h"

#define NO_LEAF (UINT32_MAX - 1)

enum { MAX_CELLS_PER_PAIR = 32 };

typedef struct {
    uint32_t left, right;
} StatePair;

/* A cell holds a reference into the result plus one, or 0. */
typedef struct {
    Numbers cells;
    size_t columns;
} Grid;

typedef struct {
    const Automaton *left, *right;
    ProductKind kind;
    ExpandState *expand; /* for the left, if it is lazy */
    void *context;
    Diagram left_dead, right_dead; /* the leaves that settle a conjunction, or NO_LEAF */
    Automaton result;
    VEC(StatePair) pairs; /* by state of the result */
    PairMap sparse;
    size_t expected_pairs;
    bool dense;
    Grid by_node, by_state; /* rows for the left, columns for the right's items */
    Numbers root_columns;   /* when stacked, the left's nodes meet only the right's roots */
} Product;

static Diagram dead_leaf(const Automaton *automaton, ProductKind kind) {
    for (uint32_t state = 0; kind != PRODUCT_XOR && state < automaton_state_count(automaton);
         state++)
        if (automaton->transitions.items[state] == diagram_leaf(state) &&
            !automaton->accepting.items[state])
            return diagram_leaf(state);
    return NO_LEAF;
}

static void number_root(Product *product, Diagram root) {
    uint32_t *column = &product->root_columns.items[automaton_item(product->right, root)];
    if (!*column)
        *column = (uint32_t)++product->by_node.columns;
}

static void lay_out_columns(Product *product) {
    const Automaton *right = product->right;
    product->by_node.columns = product->by_state.columns = automaton_item_count(right);
    if (product->kind != PRODUCT_AND_STACKED ||
        !BUDGET_ZEROS(right->forest.budget, product->root_columns, automaton_item_count(right)))
        return;
    product->by_node.columns = 0;
    number_root(product, right->start);
    for (uint32_t state = 0; state < automaton_state_count(right); state++)
        number_root(product, right->transitions.items[state]);
}

static inline uint32_t *cell(const Product *product, Diagram a, Diagram b) {
    size_t column = automaton_item(product->right, b);
    if (diagram_is_leaf(a))
        return &product->by_state.cells
                    .items[diagram_state(a) * product->by_state.columns + column];
    if (product->root_columns.items) /* transposed, since one root meets many nodes in a row */
        return &product->by_node.cells.items[(product->root_columns.items[column] - 1) *
                                                 forest_index_count(&product->left->forest) +
                                             node_index(a)];
    return &product->by_node.cells.items[node_index(a) * product->by_node.columns + column];
}

static size_t node_cells(const Product *product) {
    return forest_index_count(&product->left->forest) * product->by_node.columns;
}

static size_t state_cells(const Product *product) {
    return automaton_state_count(product->left) * product->by_state.columns;
}

/* Moves to the grids if they are worth it for this many pairs. */
static void consider_grids(Product *product, size_t pairs) {
    Budget *budget = product->result.forest.budget;
    product->expected_pairs = pairs;
    size_t cells = node_cells(product) + state_cells(product);
    if (product->expand ? product->by_node.columns > MAX_CELLS_PER_PAIR
                        : cells > MAX_CELLS_PER_PAIR * pairs)
        return;
    product->dense = cells * sizeof(uint32_t) < budget_room(budget) / 2 &&
                     BUDGET_ZEROS(budget, product->by_node.cells, node_cells(product)) &&
                     BUDGET_ZEROS(budget, product->by_state.cells, state_cells(product));
    if (!product->dense)
        return;
    for (size_t i = 0; i < product->sparse.entries.count; i++) {
        PairEntry entry = product->sparse.entries.items[i];
        if (entry.value)
            *cell(product, entry.first, entry.second) = entry.value;
    }
    pair_map_free(budget, &product->sparse);
}

static Diagram add_pair(Product *product, StatePair pair) {
    bool left = product->left->accepting.items[pair.left];
    bool right = product->right->accepting.items[pair.right];
    (void)BUDGET_PUSH(product->result.forest.budget, product->pairs, pair);
    return automaton_add_state(&product->result,
                               product->kind == PRODUCT_XOR ? left != right : left && right);
}

static Diagram combine_anew(Product *product, Diagram a, Diagram b);

static Diagram combine_sparsely(Product *product, Diagram a, Diagram b) {
    Diagram result;
    if (pair_map_get(&product->sparse, a, b, &result))
        return result;
    result = combine_anew(product, a, b);
    if (product->dense) { /* by now */
        *cell(product, a, b) = result + 1;
        return result;
    }
    pair_map_put(product->result.forest.budget, &product->sparse, a, b, result);
    if (product->sparse.used > product->expected_pairs / 4)
        consider_grids(product, 2 * product->expected_pairs);
    return result;
}

static ALWAYS_INLINE Diagram combine(Product *product, Diagram a, Diagram b) {
    if (a == product->left_dead || b == product->right_dead) {
        /* One pair stands for all that are dead. */
        a = product->left_dead == NO_LEAF ? diagram_leaf(0) : product->left_dead;
        b = product->right_dead == NO_LEAF ? diagram_leaf(0) : product->right_dead;
    }
    if (!product->dense)
        return combine_sparsely(product, a, b);
    uint32_t *known = cell(product, a, b);
    if (!*known)
        *known = combine_anew(product, a, b) + 1;
    return *known - 1;
}

static Diagram combine_anew(Product *product, Diagram a, Diagram b) {
    Forest *forest = &product->result.forest;
    const Forest *left = &product->left->forest, *right = &product->right->forest;
    uint32_t left_level = forest_level(left, a), right_level = forest_level(right, b);
    uint32_t level = left_level < right_level ? left_level : right_level;
    if (forest->budget->stop)
        return DIAGRAM_FALSE;
    if (level == LEAF_LEVEL)
        return add_pair(product, (StatePair){diagram_state(a), diagram_state(b)});
    if (forest->arities[level] == 2) {
        Fork x = forest_fork(left, a, left_level == level);
        Fork y = forest_fork(right, b, right_level == level);
        Diagram low = combine(product, x.low, y.low);
        return forest_branch(forest, level, low, combine(product, x.high, y.high));
    }
    for (uint32_t value = 0; value < forest->arities[level]; value++)
        forest_push(forest, combine(product, forest_cofactor(left, a, level, value),
                                    forest_cofactor(right, b, level, value)));
    return forest_finish(forest, level);
}

static bool expand_left(Product *product, uint32_t state) {
    Budget *budget = product->result.forest.budget;
    product->expand(product->context, state);
    return !budget->stop &&
           (!product->dense ||
            (BUDGET_EXTEND(budget, product->by_node.cells, node_cells(product)) &&
             BUDGET_EXTEND(budget, product->by_state.cells, state_cells(product))));
}

static void explore(Product *product) {
    const Automaton *left = product->left, *right = product->right;
    Budget *budget = left->forest.budget;
    consider_grids(product, automaton_item_count(left) + automaton_item_count(right));
    product->result.start = combine(product, left->start, right->start);
    for (size_t state = 0; state < product->pairs.count && !budget->stop; state++) {
        StatePair pair = product->pairs.items[state];
        if (product->expand && !expand_left(product, pair.left))
            return;
        Diagram next = combine(product, left->transitions.items[pair.left],
                               right->transitions.items[pair.right]);
        (void)BUDGET_PUSH(budget, product->result.transitions, next);
    }
}

static Automaton multiply(Product product) {
    Budget *budget = product.left->forest.budget;
    product.result = automaton_empty(budget, product.left->forest.arities);
    if (budget->stop)
        return product.result;
    product.left_dead = dead_leaf(product.left, product.kind);
    product.right_dead = dead_leaf(product.right, product.kind);
    /* Distinct pairs of nodes lead to distinct pairs of states, unless one side's death hides the
     * other's difference, for which they must share a variable. */
    product.result.has_duplicates =
        product.left->has_duplicates || product.right->has_duplicates ||
        (product.kind == PRODUCT_AND &&
         (product.left_dead != NO_LEAF || product.right_dead != NO_LEAF));
    lay_out_columns(&product);
    explore(&product);
    BUDGET_FREE(budget, product.pairs);
    BUDGET_FREE(budget, product.by_node.cells);
    BUDGET_FREE(budget, product.by_state.cells);
    BUDGET_FREE(budget, product.root_columns);
    pair_map_free(budget, &product.sparse);
    return product.result;
}

Automaton automaton_product(const Automaton *left, const Automaton *right, ProductKind kind) {
    bool swap =
        kind != PRODUCT_AND_STACKED && automaton_item_count(left) < automaton_item_count(right);
    return multiply((Product){swap ? right : left, swap ? left : right, .kind = kind});
}

Automaton automaton_and_lazy(const Automaton *guide, const Automaton *lazy, ExpandState *expand,
                             void *context) {
    return multiply((Product){lazy, guide, PRODUCT_AND, expand, .context = context});
}
