#include "translate/unfold.h"

#include "translate/arithmetic.h"

static Signed now_of(const Unfolding *unfolding, Term term) {
    while (closure_part(&unfolding->closure, term)->node.op == OP_RECURSIVE)
        term = closure_part(&unfolding->closure, term)->definition ^ term_is_negated(term);
    return signed_flip(unfolding->meanings.items[term_index(term)].now, term_is_negated(term));
}

static Signed next_of(const Unfolding *unfolding, Term term) {
    return signed_flip(unfolding->meanings.items[term_index(term)].next, term_is_negated(term));
}

static Bounds bounds_of(const Unfolding *unfolding, Term term) {
    Bounds bounds = unfolding->meanings.items[term_index(term)].bounds;
    if (!term_is_negated(term))
        return bounds;
    return (Bounds){signed_not(bounds.necessary),
                    signed_not(bounds.sufficient),
                    {bounds.eventual[1], bounds.eventual[0]}};
}

typedef Signed ValueOf(const Unfolding *unfolding, Term term);

static Signed chain(Unfolding *unfolding, FormulaNode node, Connective *join, ValueOf *value_of) {
    Budget *budget = unfolding->budget;
    Numbers stack = {0};
    VEC(Link) operands = {0};
    (void)(BUDGET_PUSH(budget, stack, node.right) && BUDGET_PUSH(budget, stack, node.left));
    while (stack.count && !budget->stop) {
        Term term = stack.items[--stack.count];
        const Part *part = closure_part(&unfolding->closure, term);
        if (part->inner)
            (void)(BUDGET_PUSH(budget, stack, part->node.right) &&
                   BUDGET_PUSH(budget, stack, part->node.left));
        else
            (void)BUDGET_PUSH(budget, operands,
                              (Link){value_of(unfolding, term), .filter = part->timeless});
    }
    Signed result = operands.count
                        ? signed_chain(&unfolding->functions, join, operands.items, operands.count)
                        : SIGNED_FALSE;
    BUDGET_FREE(budget, stack);
    BUDGET_FREE(budget, operands);
    return result;
}

static Signed connective(Unfolding *unfolding, const Part *part, ValueOf *value_of) {
    FormulaNode node = part->node;
    if (node.op == OP_FALSE || part->inner)
        return SIGNED_FALSE;
    Connective *join = node.op == OP_AND ? signed_and : signed_xor;
    if (closure_part(&unfolding->closure, node.left)->inner ||
        closure_part(&unfolding->closure, node.right)->inner)
        return chain(unfolding, node, join, value_of);
    return join(&unfolding->functions, value_of(unfolding, node.left),
                value_of(unfolding, node.right));
}

static Signed obligation(Unfolding *unfolding, const Part *part) {
    uint32_t value = part->node.op == OP_ATOM ? part->node.value : 1;
    return signed_literal(&unfolding->functions, part->obligation, value);
}

/* An until is squeezed between what implies it and what it implies. Its obligation then counts
 * only where those leave it open, and states that differ in no other way are one function: in
 * a U (b U c), owing "either until" is the same as owing the outer one. */
static Bounds until_bounds(Unfolding *unfolding, const Part *part) {
    Functions *functions = &unfolding->functions;
    Bounds left = bounds_of(unfolding, part->node.left);
    Bounds right = bounds_of(unfolding, part->node.right);
    Signed necessary = signed_and(functions, right.eventual[0],
                                  signed_or(functions, left.necessary, right.necessary));
    Signed exact = signed_or(functions, right.sufficient,
                             signed_and(functions, necessary, obligation(unfolding, part)));
    bool is_eventually = closure_part(&unfolding->closure, part->node.left)->node.op == OP_FALSE;
    return (Bounds){exact, exact, {is_eventually ? exact : right.eventual[0], right.eventual[1]}};
}

static Bounds compute_bounds(Unfolding *unfolding, const Part *part) {
    Functions *functions = &unfolding->functions;
    Bounds bounds = {SIGNED_FALSE, SIGNED_TRUE, {SIGNED_TRUE, SIGNED_TRUE}};
    if (part->node.op == OP_UNTIL)
        return until_bounds(unfolding, part);
    if (part->node.op == OP_NEXT)
        bounds.necessary = bounds.eventual[0] = bounds_of(unfolding, part->node.left).eventual[0];
    if (part->node.op != OP_AND)
        return bounds;
    Bounds a = bounds_of(unfolding, part->node.left), b = bounds_of(unfolding, part->node.right);
    return (Bounds){signed_and(functions, a.sufficient, b.sufficient),
                    signed_and(functions, a.necessary, b.necessary),
                    {signed_and(functions, a.eventual[0], b.eventual[0]),
                     signed_or(functions, a.eventual[1], b.eventual[1])}};
}

static Signed compute_next(Unfolding *unfolding, const Part *part, Bounds bounds) {
    if (operator_is_connective(part->node.op))
        return connective(unfolding, part, next_of);
    return part->node.op == OP_UNTIL ? bounds.sufficient : obligation(unfolding, part);
}

/* Turns a function of the obligations into one of the step at which they fall due. */
static Diagram substitute(Unfolding *unfolding, Diagram function) {
    Forest *forest = &unfolding->functions.forest;
    Budget *budget = unfolding->budget;
    if (diagram_is_leaf(function) ||
        !BUDGET_EXTEND(budget, unfolding->substitutions, node_index(function) + 1))
        return function;
    Substitution known = unfolding->substitutions.items[node_index(function)];
    if (known.generation == unfolding->generation)
        return known.result;
    if (!budget_enter(budget))
        return DIAGRAM_FALSE;
    uint32_t index = unfolding->closure.meanings.items[forest_level(forest, function)];
    const Part *part = &unfolding->closure.parts.items[index];
    Diagram result;
    if (part->node.op == OP_ATOM) {
        for (uint32_t value = 0; value < forest_arity(forest, function); value++)
            forest_push(forest, substitute(unfolding, forest_child(forest, function, value)));
        result = function_finish(&unfolding->functions, part->letter);
    } else {
        Signed now = now_of(unfolding, 2 * index);
        Diagram then = substitute(unfolding, forest_child(forest, function, !now.negated));
        Diagram otherwise = substitute(unfolding, forest_child(forest, function, now.negated));
        result = function_choose(&unfolding->functions, now.diagram, then, otherwise);
    }
    budget_leave(budget);
    unfolding->substitutions.items[node_index(function)] =
        (Substitution){unfolding->generation, result};
    return result;
}

/* The trace goes on, and this holds then. */
static Signed going_on(Unfolding *unfolding, Signed next) {
    next.diagram = function_branch(&unfolding->functions, unfolding->closure.end, next.diagram,
                                   next.negated ? DIAGRAM_TRUE : DIAGRAM_FALSE);
    return next;
}

static Signed compute_now(Unfolding *unfolding, const Part *part, const Meaning *meaning) {
    Functions *functions = &unfolding->functions;
    FormulaNode node = part->node;
    if (operator_is_connective(node.op))
        return connective(unfolding, part, now_of);
    if (node.op == OP_ATOM)
        return signed_literal(functions, part->letter, node.value);
    if (node.op == OP_COMPARE)
        return (Signed){
            function_of_comparison(functions, unfolding->vocabulary, &unfolding->letters, node),
            false};
    if (node.op == OP_RECURSIVE)
        return SIGNED_FALSE; /* now_of goes to its definition */
    if (node.op == OP_NEXT)
        return going_on(unfolding, next_of(unfolding, node.left));
    Signed adjacent = node.op == OP_UNTIL
                          ? going_on(unfolding, meaning->next)
                          : (Signed){substitute(unfolding, meaning->remembered), false};
    if (node.op == OP_YESTERDAY)
        return adjacent;
    Signed carried = signed_and(functions, now_of(unfolding, node.left), adjacent);
    return signed_or(functions, now_of(unfolding, node.right), carried);
}

/* Adds what each past operator will remember, where its selector is set and no earlier one is. */
static Diagram store_memory(Unfolding *unfolding, Diagram debt) {
    Functions *functions = &unfolding->functions;
    const Closure *closure = &unfolding->closure;
    for (uint32_t i = (uint32_t)closure->pasts.count; i-- > 0;) {
        uint32_t index = closure->pasts.items[i];
        FormulaNode node = closure->parts.items[index].node;
        Signed memory = now_of(unfolding, node.op == OP_SINCE ? 2 * index : node.left);
        Signed selector = signed_literal(functions, closure->first_selector + i, 1);
        debt =
            function_choose(functions, selector.diagram, signed_diagram(functions, memory), debt);
    }
    return debt;
}

/* What a state holds where no further selector is set, if the trace ends or if it goes on. */
static Diagram unselected(const Unfolding *unfolding, Diagram state, bool ends) {
    const Forest *forest = &unfolding->functions.forest;
    while (forest_level(forest, state) < unfolding->closure.end)
        state = forest_child(forest, state, 0);
    return forest_cofactor(forest, state, unfolding->closure.end, ends);
}

/* Brings the meanings up to date with what the state remembers. */
static void load_memory(Unfolding *unfolding, Diagram state) {
    const Forest *forest = &unfolding->functions.forest;
    const Closure *closure = &unfolding->closure;
    Meaning *meanings = unfolding->meanings.items;
    bool changed = false;
    for (uint32_t i = 0; i < closure->pasts.count; i++) {
        uint32_t selector = closure->first_selector + i;
        Fork fork = forest_fork(forest, state, forest_level(forest, state) == selector);
        Diagram memory = unselected(unfolding, fork.high, false);
        changed |= memory != meanings[closure->pasts.items[i]].remembered;
        meanings[closure->pasts.items[i]].remembered = memory;
        state = fork.low;
    }
    unfolding->generation += changed;
    for (size_t i = 0; changed && i < closure->parts.count; i++)
        if (closure->parts.items[i].has_past && closure->parts.items[i].current)
            meanings[i].now = compute_now(unfolding, &closure->parts.items[i], &meanings[i]);
}

Diagram unfold_start(Unfolding *unfolding, Terms *terms, const Order *order, Term root) {
    Budget *budget = terms->budget;
    *unfolding = (Unfolding){budget, closure_of(terms, order, root), &terms->spec->vocabulary,
                             .generation = 1};
    const Closure *closure = &unfolding->closure;
    unfolding->functions.forest = (Forest){.budget = budget, .arities = closure->arities.items};
    for (uint32_t level = 0; level < closure->first_selector && !budget->stop; level++)
        pair_map_put(budget, &unfolding->letters,
                     order->variables.items[closure->meanings.items[level]], 0, level);
    (void)BUDGET_ZEROS(budget, unfolding->meanings, closure->parts.count);
    for (size_t i = 0; i < closure->parts.count && !budget->stop; i++) {
        const Part *part = &closure->parts.items[i];
        Meaning *meaning = &unfolding->meanings.items[i];
        meaning->remembered = DIAGRAM_FALSE;
        meaning->bounds = compute_bounds(unfolding, part);
        if (part->owed)
            meaning->next = compute_next(unfolding, part, meaning->bounds);
        if (part->current)
            meaning->now = compute_now(unfolding, part, meaning);
    }
    if (budget->stop)
        return DIAGRAM_FALSE;
    Diagram debt = signed_diagram(&unfolding->functions, next_of(unfolding, closure->root));
    return store_memory(unfolding, substitute(unfolding, debt));
}

Diagram unfold_state(Unfolding *unfolding, Diagram state) {
    Diagram debt = unselected(unfolding, state, false);
    if (diagram_is_leaf(debt))
        return debt; /* settled, whatever it remembers */
    load_memory(unfolding, state);
    return store_memory(unfolding, substitute(unfolding, debt));
}

bool unfolded_state_accepts(const Unfolding *unfolding, Diagram state) {
    return unselected(unfolding, state, true) == DIAGRAM_TRUE;
}

void unfolding_free(Unfolding *unfolding) {
    BUDGET_FREE(unfolding->budget, unfolding->meanings);
    BUDGET_FREE(unfolding->budget, unfolding->substitutions);
    pair_map_free(unfolding->budget, &unfolding->letters);
    functions_free(&unfolding->functions);
    closure_free(unfolding->budget, &unfolding->closure);
}
