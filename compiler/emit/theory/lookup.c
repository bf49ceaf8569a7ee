#include "emit/theory/lookup.h"

typedef struct {
    const KnowledgeBase *kb;
    KbLoops loop;
    Lookup *lookup;
} Search;

/* The given atom that must be a fact for the condition to hold, or NULL. */
static const KbFormula *required_fact(const KnowledgeBase *kb, const KbFormula *condition) {
    const KbFormula *atom = condition;
    if (condition->kind == KB_THRESHOLD) {
        Number zero = {.real = 0}, threshold = {.real = (float)condition->threshold};
        if (number_apply(condition->comparison, TYPE_REAL, zero, threshold).integer)
            return NULL;
        atom = condition->left;
    }
    return atom->kind == KB_ATOM && kb_predicate(kb, atom->predicate)->grounding == LTLFC_GIVEN
               ? atom
               : NULL;
}

/* Facts lead out of the batch, so they are followed only from something that batches limit. */
static bool find_by_facts(const Search *search, const KbFormula *atom) {
    for (uint32_t wanted = 0; atom && wanted < atom->term_count; wanted++) {
        for (uint32_t known = 0; known < atom->term_count; known++) {
            const KbTerm *from = &atom->terms[known], *to = &atom->terms[wanted];
            if (to->kind == KB_VARIABLE && to->uses == search->loop && from->uses &&
                !(from->uses & search->loop) && kb_domain(search->kb, from->domain)->sampled) {
                *search->lookup = (Lookup){.atom = atom, .known = known, .wanted = wanted};
                return true;
            }
        }
    }
    return false;
}

static KbLoops quantity_uses(const Search *search, Quantity quantity) {
    return quantity.term ? quantity.term->uses : kb_arithmetic_uses(search->kb, quantity.expr);
}

static bool is_same(Quantity a, Quantity b) {
    return a.kind == b.kind && (a.term ? a.term->identity == b.term->identity : a.expr == b.expr);
}

/* Parts whose sum is at most 0. A count past MAX_BOUND_PARTS means that some did not fit. */
typedef Bound Sum;

static void add_part(Sum *sum, Quantity part) {
    if (sum->count < MAX_BOUND_PARTS)
        sum->parts[sum->count] = part;
    sum->count++;
}

static void add_terms(const Search *search, Sum *sum, Expr expr, bool negated) {
    ExprNode node = expr_node(&search->kb->exprs, expr);
    bool splits = kb_arithmetic_uses(search->kb, expr) & search->loop &&
                  kb_arithmetic_uses(search->kb, expr) != search->loop;
    if (splits && (node.op == EXPR_ADD || node.op == EXPR_SUBTRACT)) {
        add_terms(search, sum, node.left, negated);
        add_terms(search, sum, node.right, negated != (node.op == EXPR_SUBTRACT));
    } else if (splits && (node.op == EXPR_NEGATE || node.op == EXPR_TO_REAL)) {
        add_terms(search, sum, node.left, negated != (node.op == EXPR_NEGATE));
    } else {
        add_part(sum, (Quantity){QUANTITY_NUMBER, expr, .negated = negated});
    }
}

/* Solves the sum for its one part that reads the loop, if that reads nothing else. */
static void add_bound(const Search *search, const Sum *sum) {
    Lookup *lookup = search->lookup;
    const Quantity *key = NULL;
    if (sum->count > MAX_BOUND_PARTS || lookup->bound_count == MAX_BOUNDS)
        return;
    for (const Quantity *part = sum->parts; part < sum->parts + sum->count; part++) {
        KbLoops uses = quantity_uses(search, *part);
        if (uses & search->loop && (key || uses != search->loop))
            return;
        key = uses & search->loop ? part : key;
    }
    if (!key || (lookup->bound_count > 0 && !is_same(lookup->key, *key)))
        return;
    lookup->key = *key;
    lookup->key.negated = false;
    Bound *bound = &lookup->bounds[lookup->bound_count++];
    *bound = (Bound){.upper = !key->negated};
    for (const Quantity *part = sum->parts; part < sum->parts + sum->count; part++)
        if (part != key)
            add_part(bound,
                     (Quantity){part->kind, part->expr, part->term, part->negated == key->negated});
}

/* The distance that some arithmetic is, or NULL. */
static const KbTerm *as_distance(const KnowledgeBase *kb, ExprNode node) {
    const KbTerm *term = node.op == EXPR_SIGNAL ? kb->inputs.items[node.index].term : NULL;
    return term && term->kind == KB_APPLICATION ? term : NULL;
}

/* `small` is at most `large`. An absolute value or a distance is at least each signed difference.
 */
static void add_order(const Search *search, Expr small, Expr large) {
    ExprNode node = expr_node(&search->kb->exprs, small);
    if (node.op == EXPR_TO_REAL)
        node = expr_node(&search->kb->exprs, node.left);
    const KbTerm *distance = as_distance(search->kb, node);
    bool two_sided = distance || node.op == EXPR_ABS;
    for (int flipped = 0; flipped <= two_sided; flipped++) {
        Sum sum = {0};
        for (int i = 0; distance && i < 2; i++)
            add_part(&sum, (Quantity){QUANTITY_FEATURE, .term = &distance->arguments[i],
                                      .negated = i != flipped});
        if (!distance)
            add_terms(search, &sum, two_sided ? node.left : small, flipped);
        add_terms(search, &sum, large, true);
        add_bound(search, &sum);
    }
}

static void add_comparison(const Search *search, const KbFormula *condition) {
    for (int flipped = 0;
         condition->kind == KB_ORDER && condition->comparison == EXPR_EQUAL && flipped < 2;
         flipped++) {
        Sum sum = {0};
        for (int i = 0; i < 2; i++)
            add_part(&sum, (Quantity){QUANTITY_PLACE, .term = &condition->terms[i],
                                      .negated = i != flipped});
        add_bound(search, &sum);
    }
    if (condition->kind != KB_ARITHMETIC)
        return;
    ExprNode test = expr_node(&search->kb->exprs, condition->arithmetic);
    if (test.op == EXPR_LESS || test.op == EXPR_AT_MOST || test.op == EXPR_EQUAL)
        add_order(search, test.left, test.right);
    if (test.op == EXPR_GREATER || test.op == EXPR_AT_LEAST || test.op == EXPR_EQUAL)
        add_order(search, test.right, test.left);
}

static bool is_equation(const KnowledgeBase *kb, const KbFormula *condition) {
    return condition->kind == KB_ARITHMETIC
               ? expr_node(&kb->exprs, condition->arithmetic).op == EXPR_EQUAL
               : condition->kind == KB_ORDER && condition->comparison == EXPR_EQUAL;
}

/* Facts narrow the most, then equations. The first key that is found stays. */
bool lookup_plan(const KnowledgeBase *kb, const KbFormula *quantifier, KbLoops loop,
                 KbLoops outside, Lookup *lookup) {
    enum { FACTS, EQUATIONS, INEQUALITIES };
    const Search search = {kb, loop, lookup};
    *lookup = (Lookup){0};
    for (int round = FACTS; round <= INEQUALITIES; round++) {
        for (uint32_t c = 0; c < quantifier->condition_count; c++) {
            const KbFormula *condition = quantifier->conditions[c];
            bool joins = condition->uses & loop && condition->uses != loop &&
                         !(condition->uses & ~(outside | loop));
            if (!condition->fixed || !joins)
                continue;
            if (round == FACTS && find_by_facts(&search, required_fact(kb, condition)))
                return true;
            if (round == (is_equation(kb, condition) ? EQUATIONS : INEQUALITIES))
                add_comparison(&search, condition);
        }
    }
    return lookup->bound_count > 0;
}
