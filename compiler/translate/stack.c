#include "translate/stack.h"

#include "translate/compose.h"

#include <math.h>

/* Other orders are tried for a cluster when the whole promises to be this much larger than it. */
enum { MIN_SIZE_FOR_TRIALS = 20000, MIN_RATIO_FOR_TRIALS = 30 };

typedef struct {
    const Factor *factors;
    size_t count;
    Order order;
    Piece piece;
    double sharing;
    bool separable; /* its product with others of its kind is minimal as it stands */
} Cluster;

struct Clusters {
    VEC(Cluster) list;
};

static void translate_cluster(Terms *terms, Cluster *cluster, OrderKind kind) {
    cluster->order = order_of(terms, cluster->factors, cluster->count, kind);
    cluster->piece = compose_cluster(terms, &cluster->order, cluster->factors, cluster->count);
    piece_minimise(&cluster->piece);
}

static void free_cluster(Budget *budget, Cluster *cluster) {
    automaton_free(&cluster->piece.automaton);
    order_free(budget, &cluster->order);
}

/* An order can be far worse, so a trial gets only a little memory, and running out is no failure.
 */
static void try_order(Terms *terms, Cluster *cluster, OrderKind kind) {
    Budget *budget = terms->budget;
    Limits limits = budget->limits;
    uint64_t allowance = (budget->bytes + 500 * piece_size(&cluster->piece)) / (1 << 20) + 2;
    if (budget->stop || allowance > limits.max_memory_mb || cluster->order.variables.count < 2)
        return;
    Cluster trial = {cluster->factors, .count = cluster->count};
    budget->limits.max_memory_mb = allowance;
    translate_cluster(terms, &trial, kind);
    bool better = !budget->stop && piece_size(&trial.piece) < piece_size(&cluster->piece);
    budget->limits = limits;
    budget->stop = STOP_NONE;
    free_cluster(budget, better ? cluster : &trial);
    if (better)
        *cluster = trial;
}

static double log_states(const Cluster *cluster) {
    return log(automaton_state_count(&cluster->piece.automaton));
}

/* Each node that a cluster saves is saved once for every state of the others. */
static void improve_orders(Terms *terms, Cluster *clusters, size_t count) {
    double all = 0;
    for (size_t i = 0; i < count; i++)
        all += log_states(&clusters[i]);
    for (Cluster *cluster = clusters; cluster < clusters + count; cluster++) {
        double others = all - log_states(cluster);
        if (others > log(MIN_RATIO_FOR_TRIALS) &&
            others + log((double)piece_size(&cluster->piece)) > log(MIN_SIZE_FOR_TRIALS))
            for (OrderKind kind = ORDER_WRITTEN + 1; kind < ORDER_KINDS; kind++)
                try_order(terms, cluster, kind);
    }
}

/* A cluster's nodes are copied for every state of those above it, but only for every distinct root
 * of those below. So the more its states share roots, for its size, the lower it belongs. */
static double root_sharing(const Automaton *automaton) {
    bool *seen = allocate(automaton_item_count(automaton), sizeof *seen);
    size_t shared = 0;
    for (uint32_t state = 0; state < automaton_state_count(automaton); state++) {
        size_t root = automaton_item(automaton, automaton->transitions.items[state]);
        shared += seen[root];
        seen[root] = true;
    }
    free(seen);
    return (double)shared / (double)(automaton->forest.node_count + 1);
}

static bool may_accept(const Automaton *automaton, const bool *by_node, Diagram diagram) {
    return diagram_is_leaf(diagram) ? automaton->accepting.items[diagram_state(diagram)]
                                    : by_node[node_index(diagram)];
}

/* Whether every state but the dead one can accept after one more step, and so after any number.
 * Another cluster then never hides a difference between two of its partner's states, by allowing no
 * trace of the length that shows it. If no states share a root, some step does show it. */
static bool accepts_at_every_length(const Automaton *automaton) {
    const Forest *forest = &automaton->forest;
    bool *by_node = allocate(forest_index_count(forest), sizeof *by_node), all = true;
    for (Diagram node = 0; node < forest_end(forest); node = forest_after(forest, node))
        for (uint32_t value = 0; value < forest_arity(forest, node); value++)
            by_node[node_index(node)] |=
                may_accept(automaton, by_node, forest_child(forest, node, value));
    for (uint32_t state = 0; state < automaton_state_count(automaton); state++) {
        Diagram root = automaton->transitions.items[state];
        all &= root == diagram_leaf(state) || may_accept(automaton, by_node, root);
    }
    free(by_node);
    return all;
}

static int by_sharing(const void *a, const void *b) {
    const Cluster *left = a, *right = b;
    if (left->sharing != right->sharing)
        return left->sharing < right->sharing ? -1 : 1;
    return compare_numbers(left->factors->turn, right->factors->turn);
}

/* Moves a cluster's levels to the end of the whole order, which has room for them. */
static void append_levels(Order *whole, Cluster *cluster) {
    Forest *forest = &cluster->piece.automaton.forest;
    uint32_t first = (uint32_t)whole->variables.count;
    for (size_t level = 0; level < cluster->order.variables.count; level++) {
        whole->variables.items[whole->variables.count++] = cluster->order.variables.items[level];
        whole->arities.items[whole->arities.count++] = cluster->order.arities.items[level];
    }
    forest->arities = whole->arities.items;
    for (Diagram node = 0; first && node < forest_end(forest); node = forest_after(forest, node))
        forest->words.items[diagram_offset(node)] += first;
}

/* By halves of like size, so that only the last product is large. */
static Piece multiply_stack(Cluster *clusters, size_t count) {
    Piece product = clusters->piece;
    if (count == 1) {
        clusters->piece.automaton = automaton_empty(product.automaton.forest.budget, NULL);
        return product;
    }
    size_t upper = 0, lower = count;
    for (double balance = 0; upper < lower;)
        balance += balance <= 0 ? 0.01 + log_states(&clusters[upper++])
                                : -0.01 - log_states(&clusters[--lower]);
    Piece above = multiply_stack(clusters, upper);
    product =
        piece_multiply(above, multiply_stack(clusters + upper, count - upper), PRODUCT_AND_STACKED);
    product.minimal = true;
    for (size_t i = 0; i < count; i++)
        product.minimal &= clusters[i].separable;
    product.minimal_size = piece_size(&product);
    piece_minimise(&product);
    return product;
}

static Dfa stack(Terms *terms, Cluster *clusters, size_t count) {
    Budget *budget = terms->budget;
    improve_orders(terms, clusters, count);
    for (size_t i = 0; i < count && count > 1; i++) {
        const Automaton *automaton = &clusters[i].piece.automaton;
        clusters[i].sharing = root_sharing(automaton);
        clusters[i].separable = clusters[i].sharing == 0 && accepts_at_every_length(automaton);
    }
    qsort(clusters, count, sizeof *clusters, by_sharing);
    Order whole = {0};
    Dfa dfa = {0};
    if (BUDGET_RESERVE(budget, whole.variables, terms->variables.count) &&
        BUDGET_RESERVE(budget, whole.arities, terms->variables.count)) {
        for (size_t i = 0; i < count; i++)
            append_levels(&whole, &clusters[i]);
        Piece product = multiply_stack(clusters, count);
        dfa = automaton_to_dfa(&product.automaton, &terms->spec->vocabulary, whole.variables.items);
    }
    order_free(budget, &whole);
    return dfa;
}

Clusters *translate_clusters(Terms *terms, const Factors *factors) {
    Clusters *clusters = allocate(1, sizeof *clusters);
    for (size_t at = 0; at < factors->count && !terms->budget->stop;) {
        Cluster cluster = {factors->items + at, .count = cluster_size(factors, at)};
        translate_cluster(terms, &cluster, ORDER_WRITTEN);
        VEC_PUSH(clusters->list, cluster);
        at += cluster.count;
    }
    return clusters;
}

Dfa stack_clusters(Terms *terms, Clusters *clusters) {
    Cluster *items = clusters->list.items;
    size_t count = clusters->list.count;
    Dfa dfa = terms->budget->stop || !count ? (Dfa){0} : stack(terms, items, count);
    for (size_t i = 0; i < count; i++)
        free_cluster(terms->budget, &items[i]);
    free(items);
    free(clusters);
    return dfa;
}
