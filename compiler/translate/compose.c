#include "translate/compose.h"

#include "translate/expand.h"

enum {
    MAX_SPLIT_DEPTH = 100,  /* Boolean operators below this are expanded, which needs no stack */
    SMALL_EXPANSION = 1000, /* states; a larger one waits for the other factors */
    MACHINE_UNTILS = 8,
    MACHINE_CONNECTIVES_PER_UNTIL = 12,
};

typedef struct {
    Terms *terms;
    const Order *order;
    uint32_t depth;
} Composer;

/* An expansion that has begun. */
typedef struct {
    Expansion *expansion;
    Blame origin;
} Leaf;

static Piece conjoin_cluster(Composer composer, const Factor *factors, size_t count);

static bool splits(Composer composer, Term term) {
    return term_is_composite(composer.terms, term) && term_traits(composer.terms, term).temporal &&
           composer.depth < MAX_SPLIT_DEPTH && !composer.terms->budget->stop;
}

static Leaf begin_leaf(Composer composer, Factor factor) {
    Blame origin = {factor.rule, false};
    budget_blame(composer.terms->budget, origin);
    return (Leaf){expansion_begin(composer.terms, composer.order, factor.term), origin};
}

static Piece finish_leaf(Composer composer, Leaf leaf) {
    budget_blame(composer.terms->budget, leaf.origin);
    Piece piece = {expansion_finish(leaf.expansion), .origin = leaf.origin};
    piece_minimise(&piece);
    return piece;
}

/* A factor that is large on its own may be small where the others let it go. */
static Piece finish_leaf_within(Composer composer, Leaf leaf, Piece guide) {
    piece_minimise(&guide);
    Blame origin = joint_origin(guide.origin, leaf.origin);
    budget_blame(composer.terms->budget, origin);
    Piece product = {expansion_finish_within(leaf.expansion, &guide.automaton), .origin = origin};
    automaton_free(&guide.automaton);
    return product;
}

static Piece compose_and(Composer composer, Term term, uint32_t rule) {
    Factors factors = {0};
    split_conjunction(composer.terms, term, rule, &factors);
    schedule_factors(composer.terms, &factors);
    Pieces clusters = {0};
    for (size_t at = 0, size; at < factors.count; at += size) {
        size = cluster_size(&factors, at);
        VEC_PUSH(clusters, conjoin_cluster(composer, factors.items + at, size));
    }
    BUDGET_FREE(composer.terms->budget, factors);
    if (clusters.count == 0)
        return finish_leaf(composer, begin_leaf(composer, (Factor){TERM_TRUE, .rule = rule}));
    return pieces_multiply(&clusters, PRODUCT_AND_DISJOINT);
}

static Piece compose_xor(Composer composer, Term term, uint32_t rule) {
    FormulaNode node = term_node(composer.terms, term);
    Piece left = conjoin_cluster(composer, &(Factor){node.left, .rule = rule}, 1);
    Piece right = conjoin_cluster(composer, &(Factor){node.right, .rule = rule}, 1);
    return piece_multiply(left, right, PRODUCT_XOR);
}

static Piece compose_connective(Composer composer, Factor factor) {
    composer.depth++;
    Term term = term_positive(factor.term);
    Piece piece = term_node(composer.terms, term).op == OP_AND
                      ? compose_and(composer, term, factor.rule)
                      : compose_xor(composer, term, factor.rule);
    if (term_is_negated(factor.term))
        automaton_complement(&piece.automaton);
    return piece;
}

/* A few temporal operators around much propositional logic describe one machine. Invariants cannot
 * guide what is nested in another factor, which alone would visit many states and letters that the
 * machine never does, so such a cluster is expanded whole. Returns it, or else TERM_FALSE. */
static Term as_machine(Terms *terms, const Factor *factors, size_t count) {
    Term whole = TERM_TRUE;
    bool has_invariant = false, has_nested = false;
    for (size_t i = 0; i < count; i++) {
        if (factors[i].rule != factors->rule)
            return TERM_FALSE; /* a limit must be able to name the rule that grew */
        whole = term_and(terms, whole, factors[i].term);
        has_invariant |= term_is_always(terms, factors[i].term);
        has_nested |= term_is_composite(terms, factors[i].term) &&
                      term_traits(terms, factors[i].term).unbounded;
    }
    if (!has_invariant || !has_nested)
        return TERM_FALSE;
    Numbers nodes = {0};
    term_list_nodes(terms, whole, &nodes);
    size_t untils = 0, connectives = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        Operator op = term_node(terms, nodes.items[i]).op;
        untils += op == OP_UNTIL || op == OP_SINCE;
        connectives += term_is_composite(terms, nodes.items[i]);
    }
    BUDGET_FREE(terms->budget, nodes);
    bool machine = untils > 0 && untils <= MACHINE_UNTILS &&
                   connectives >= untils * MACHINE_CONNECTIVES_PER_UNTIL;
    return machine ? whole : TERM_FALSE;
}

static Piece conjoin_cluster(Composer composer, const Factor *factors, size_t count) {
    Pieces pieces = {0};
    VEC(Leaf) large = {0};
    size_t at = 0;
    do {
        if (splits(composer, factors[at].term)) {
            VEC_PUSH(pieces, compose_connective(composer, factors[at]));
            continue;
        }
        Leaf leaf = begin_leaf(composer, factors[at]);
        if (expansion_explore(leaf.expansion, SMALL_EXPANSION))
            VEC_PUSH(pieces, finish_leaf(composer, leaf));
        else
            VEC_PUSH(large, leaf);
    } while (++at < count && !composer.terms->budget->stop);

    size_t next = 0;
    Piece product = pieces.count ? pieces_multiply(&pieces, PRODUCT_AND)
                                 : finish_leaf(composer, large.items[next++]);
    while (next < large.count)
        product = finish_leaf_within(composer, large.items[next++], product);
    free(large.items);
    return product;
}

Piece compose_cluster(Terms *terms, const Order *order, const Factor *factors, size_t count) {
    Composer composer = {terms, order, 0};
    Factor machine = {as_machine(terms, factors, count), .rule = factors->rule};
    if (machine.term != TERM_FALSE)
        return finish_leaf(composer, begin_leaf(composer, machine));
    return conjoin_cluster(composer, factors, count);
}
