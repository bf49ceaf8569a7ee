#include "translate/terms.h"

/* A node in a pool that has just doubled, with its share of the slots. */
enum { NODE_BYTES = 2 * sizeof(FormulaNode) + 4 * sizeof(uint32_t) };

static Traits traits_of(const Terms *terms, FormulaNode node) {
    Traits traits = {.temporal = operator_is_temporal(node.op),
                     .unbounded = node.op == OP_UNTIL || node.op == OP_SINCE};
    for (int k = 0; k < operator_arity(node.op); k++) {
        Traits operand = term_traits(terms, k ? node.right : node.left);
        traits.temporal |= operand.temporal;
        traits.unbounded |= operand.unbounded;
    }
    return traits;
}

static Term intern(Terms *terms, FormulaNode node) {
    Budget *budget = terms->budget;
    if (!BUDGET_RESERVE(budget, terms->traits, 1))
        return TERM_FALSE;
    Formula index = formula_intern(&terms->pool, node);
    if (index == terms->traits.count) {
        terms->traits.items[terms->traits.count++] = traits_of(terms, node);
        if (terms->traits.count * NODE_BYTES >> 20 >= budget->limits.max_memory_mb)
            budget_stop(budget, STOP_MEMORY);
    }
    return 2 * index;
}

static Term operation(Terms *terms, Operator op, Term left, Term right) {
    return intern(terms, (FormulaNode){.op = op, .left = left, .right = right});
}

Terms terms_empty(Budget *budget, const Spec *spec) {
    Terms terms = {.budget = budget, .spec = spec};
    operation(&terms, OP_FALSE, 0, 0);
    return terms;
}

void terms_free(Terms *terms) {
    formula_pool_free(&terms->pool);
    BUDGET_FREE(terms->budget, terms->variables);
    BUDGET_FREE(terms->budget, terms->traits);
    pair_map_free(terms->budget, &terms->variable_numbers);
    pair_map_free(terms->budget, &terms->lowered);
}

static Term term_atom(Terms *terms, uint32_t variable, uint32_t value) {
    uint32_t number;
    if (!pair_map_get(&terms->variable_numbers, variable, 0, &number)) {
        number = (uint32_t)terms->variables.count;
        if (number == MAX_DIAGRAM_DEPTH)
            budget_stop(terms->budget, STOP_DEPTH);
        pair_map_put(terms->budget, &terms->variable_numbers, variable, 0, number);
        (void)BUDGET_PUSH(terms->budget, terms->variables, variable);
    }
    return intern(terms, (FormulaNode){.op = OP_ATOM, .variable = number, .value = value});
}

Term term_and(Terms *terms, Term left, Term right) {
    if (left == TERM_FALSE || right == TERM_FALSE || left == term_not(right))
        return TERM_FALSE;
    if (left == TERM_TRUE || left == right)
        return right;
    return right == TERM_TRUE ? left : operation(terms, OP_AND, left, right);
}

static Term term_or(Terms *terms, Term left, Term right) {
    return term_not(term_and(terms, term_not(left), term_not(right)));
}

static Term term_xor(Terms *terms, Term left, Term right) {
    Term negation = (left ^ right) & 1;
    left = term_positive(left);
    right = term_positive(right);
    if (left == TERM_FALSE || right == TERM_FALSE || left == right)
        return left ^ right ^ negation;
    return operation(terms, OP_XOR, left, right) ^ negation;
}

/* OP_NEXT or OP_YESTERDAY. */
static Term term_shift(Terms *terms, Operator op, Term operand) {
    return operand == TERM_FALSE ? TERM_FALSE : operation(terms, op, operand, 0);
}

/* OP_UNTIL or OP_SINCE. */
static Term term_span(Terms *terms, Operator op, Term left, Term right) {
    if (right == TERM_FALSE || right == TERM_TRUE || left == TERM_FALSE || left == right)
        return right;
    FormulaNode inner = term_node(terms, right);
    if (!term_is_negated(right) && inner.op == op &&
        (inner.left == left || inner.left == TERM_TRUE))
        return right; /* a U (a U b) and a U F b */
    return operation(terms, op, left == term_not(right) ? TERM_TRUE : left, right);
}

static Term term_next(Terms *terms, Term operand) {
    return term_shift(terms, OP_NEXT, operand);
}

static Term term_until(Terms *terms, Term left, Term right) {
    return term_span(terms, OP_UNTIL, left, right);
}

Term term_always(Terms *terms, Term operand) {
    return term_not(term_until(terms, TERM_TRUE, term_not(operand)));
}

/* A flat disjunction of X[n], so that windows that overlap imply each other propositionally. */
static Term term_within(Terms *terms, uint32_t from, uint32_t to, Term operand) {
    Term window = TERM_FALSE;
    if (terms->budget->stop)
        return window;
    for (uint64_t step = 0; step <= to && !terms->budget->stop; step++) {
        operand = step ? term_next(terms, operand) : operand;
        if (step >= from)
            window = term_or(terms, window, operand);
        if (step > from)
            terms->traits.items[term_index(window)].window = true;
    }
    return window;
}

/* Whether `term` is X a, or WX a if it is negated, and if so a. */
static bool is_next(const Terms *terms, Term term, Term *operand) {
    FormulaNode node = term_node(terms, term);
    *operand = node.left ^ term_is_negated(term);
    return node.op == OP_NEXT;
}

/* Whether `run` is base & X base & X X base ..., flat, with WX for X if `weak`. */
static bool is_run(const Terms *terms, Term run, Term base, bool weak) {
    while (run != base) {
        FormulaNode node = term_node(terms, run);
        Term earlier;
        if (term_is_negated(run) || node.op != OP_AND || term_is_negated(node.right) != weak ||
            !is_next(terms, node.right, &earlier))
            return false;
        run = node.left;
        if (earlier != (run == base ? base : term_node(terms, run).right))
            return false;
    }
    return true;
}

/* A conjunction as the user wrote it. A window written out by nesting, a & X(a & X(a ...)), is
 * made flat like any other: nested, its steps would hide that they imply each other. */
static Term lower_and(Terms *terms, Term a, Term b) {
    for (int k = 0; k < 2; k++) {
        Term base = k ? b : a, later = k ? a : b, run;
        bool weak = term_is_negated(later);
        if (!is_next(terms, later, &run) || !is_run(terms, run, base, weak))
            continue;
        if (run == base)
            return term_and(terms, base, later);
        Term step = term_next(terms, term_node(terms, run).right ^ weak) ^ weak;
        Term window = term_and(terms, run, step);
        terms->traits.items[term_index(window)].window = true;
        return window;
    }
    return term_and(terms, a, b);
}

static Term lower(Terms *terms, FormulaNode node, Term a, Term b) {
    Term not_a = term_not(a), not_b = term_not(b);
    switch (node.op) {
    case OP_FALSE:
        return TERM_FALSE;
    case OP_TRUE:
        return TERM_TRUE;
    case OP_FIRST:
        return term_not(term_shift(terms, OP_YESTERDAY, TERM_TRUE));
    case OP_LAST:
        return term_not(term_next(terms, TERM_TRUE));
    case OP_ATOM:
        return term_atom(terms, node.variable, node.value);
    case OP_NOT:
        return not_a;
    case OP_NEXT:
        return term_next(terms, a);
    case OP_WEAK_NEXT:
        return term_not(term_next(terms, not_a));
    case OP_EVENTUALLY:
        return term_until(terms, TERM_TRUE, a);
    case OP_ALWAYS:
        return term_always(terms, a);
    case OP_YESTERDAY:
        return term_shift(terms, OP_YESTERDAY, a);
    case OP_WEAK_YESTERDAY:
        return term_not(term_shift(terms, OP_YESTERDAY, not_a));
    case OP_ONCE:
        return term_span(terms, OP_SINCE, TERM_TRUE, a);
    case OP_HISTORICALLY:
        return term_not(term_span(terms, OP_SINCE, TERM_TRUE, not_a));
    case OP_EVENTUALLY_WITHIN:
        return term_within(terms, node.from, node.to, a);
    case OP_ALWAYS_WITHIN:
        return term_not(term_within(terms, node.from, node.to, not_a));
    case OP_AND:
        return lower_and(terms, a, b);
    case OP_OR:
        return term_not(lower_and(terms, not_a, not_b));
    case OP_XOR:
        return term_xor(terms, a, b);
    case OP_IMPLIES:
        return term_or(terms, not_a, b);
    case OP_IFF:
        return term_xor(terms, not_a, b);
    case OP_UNTIL:
        return term_until(terms, a, b);
    case OP_RELEASE:
        return term_not(term_until(terms, not_a, not_b));
    case OP_WEAK_UNTIL:
        return term_not(term_until(terms, not_b, term_and(terms, not_a, not_b)));
    case OP_STRONG_RELEASE:
        return term_until(terms, b, term_and(terms, a, b));
    case OP_SINCE:
        return term_span(terms, OP_SINCE, a, b);
    default:
        break;
    }
    abort();
}

Term term_of_formula(Terms *terms, Formula formula) {
    Budget *budget = terms->budget;
    Numbers stack = {0};
    Term result = TERM_FALSE;
    (void)BUDGET_PUSH(budget, stack, formula);
    while (stack.count && !budget->stop) {
        Formula top = stack.items[stack.count - 1];
        FormulaNode node = formula_node(&terms->spec->formulas, top);
        int arity = operator_arity(node.op);
        Term left = 0, right = 0;
        if (pair_map_get(&terms->lowered, top, 0, &result))
            stack.count--;
        else if (arity > 0 && !pair_map_get(&terms->lowered, node.left, 0, &left))
            (void)BUDGET_PUSH(budget, stack, node.left);
        else if (arity > 1 && !pair_map_get(&terms->lowered, node.right, 0, &right))
            (void)BUDGET_PUSH(budget, stack, node.right);
        else
            pair_map_put(budget, &terms->lowered, top, 0, lower(terms, node, left, right));
    }
    BUDGET_FREE(budget, stack);
    return budget->stop ? TERM_FALSE : result;
}

void term_list_nodes(Terms *terms, Term root, Numbers *nodes) {
    Budget *budget = terms->budget;
    uint32_t walk = ++terms->walk;
    Numbers stack = {0};
    (void)BUDGET_PUSH(budget, stack, root);
    while (stack.count && !budget->stop) {
        Term top = stack.items[stack.count - 1];
        FormulaNode node = term_node(terms, top);
        int arity = operator_arity(node.op);
        if (arity > 0 && term_traits(terms, node.left).visit != walk) {
            (void)BUDGET_PUSH(budget, stack, node.left);
        } else if (arity > 1 && term_traits(terms, node.right).visit != walk) {
            (void)BUDGET_PUSH(budget, stack, node.right);
        } else {
            terms->traits.items[term_index(top)].visit = walk;
            stack.count--;
            (void)BUDGET_PUSH(budget, *nodes, term_positive(top));
        }
    }
    BUDGET_FREE(budget, stack);
}
