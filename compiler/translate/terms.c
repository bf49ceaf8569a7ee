#include "translate/terms.h"

/* A node in a pool that has just doubled, with its share of the slots. */
enum { NODE_BYTES = 2 * sizeof(FormulaNode) + 4 * sizeof(uint32_t) };

static Traits traits_of(const Terms *terms, FormulaNode node) {
    Traits traits = {.temporal = operator_is_temporal(node.op) && node.op != OP_COMPARE,
                     .past = operator_looks_back(node.op),
                     .unbounded = node.op == OP_UNTIL || node.op == OP_SINCE};
    for (int k = 0; k < operator_arity(node.op); k++) {
        Traits operand = term_traits(terms, k ? node.right : node.left);
        traits.temporal |= operand.temporal;
        traits.past |= operand.past;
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
    pair_map_free(terms->budget, &terms->counters);
}

Term term_atom(Terms *terms, uint32_t variable, uint32_t value) {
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

Term term_or(Terms *terms, Term left, Term right) {
    return term_not(term_and(terms, term_not(left), term_not(right)));
}

Term term_xor(Terms *terms, Term left, Term right) {
    Term negation = (left ^ right) & 1;
    left = term_positive(left);
    right = term_positive(right);
    if (left == TERM_FALSE || right == TERM_FALSE || left == right)
        return left ^ right ^ negation;
    return operation(terms, OP_XOR, left, right) ^ negation;
}

Term term_shift(Terms *terms, Operator op, Term operand) {
    return operand == TERM_FALSE ? TERM_FALSE : operation(terms, op, operand, 0);
}

Term term_span(Terms *terms, Operator op, Term left, Term right) {
    if (right == TERM_FALSE || right == TERM_TRUE || left == TERM_FALSE || left == right)
        return right;
    FormulaNode inner = term_node(terms, right);
    if (!term_is_negated(right) && inner.op == op &&
        (inner.left == left || inner.left == TERM_TRUE))
        return right; /* a U (a U b) and a U F b */
    return operation(terms, op, left == term_not(right) ? TERM_TRUE : left, right);
}

Term term_always(Terms *terms, Term operand) {
    return term_not(term_span(terms, OP_UNTIL, TERM_TRUE, term_not(operand)));
}

void term_define(Terms *terms, Term term, Term definition) {
    if (!terms->budget->stop)
        terms->traits.items[term_index(term)].definition = definition;
}

Term term_comparison(Terms *terms, FormulaNode node, Term atoms) {
    Term term = intern(terms, node);
    term_define(terms, term, atoms);
    return term;
}

Term term_recursive_group(Terms *terms, uint32_t count, Traits like) {
    uint32_t first = (uint32_t)terms->traits.count;
    for (uint32_t i = 0; i < count && !terms->budget->stop; i++) {
        Term term = intern(terms, (FormulaNode){.op = OP_RECURSIVE, .variable = first, .value = i});
        if (!terms->budget->stop)
            terms->traits.items[term_index(term)] = (Traits){.temporal = true,
                                                             .unbounded = like.unbounded,
                                                             .past = like.past,
                                                             .group_size = count};
    }
    return terms->budget->stop ? TERM_FALSE : 2 * first;
}

/* Lists a node that has a definition, with its group, and leaves the definitions to be listed. */
static void list_defined(Terms *terms, Term term, Numbers *stack, Numbers *nodes) {
    FormulaNode node = term_node(terms, term);
    uint32_t first = node.op == OP_RECURSIVE ? node.variable : term_index(term);
    uint32_t count = node.op == OP_RECURSIVE ? term_traits(terms, term).group_size : 1;
    for (uint32_t i = 0; i < count; i++) {
        terms->traits.items[first + i].visit = terms->walk;
        (void)BUDGET_PUSH(terms->budget, *nodes, 2 * (first + i));
        (void)BUDGET_PUSH(terms->budget, *stack,
                          terms->traits.items[first + count - 1 - i].definition);
    }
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
        if (term_traits(terms, top).visit == walk) {
            stack.count--;
        } else if (operator_has_definition(node.op)) {
            list_defined(terms, top, &stack, nodes);
        } else if (arity > 0 && term_traits(terms, node.left).visit != walk) {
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
