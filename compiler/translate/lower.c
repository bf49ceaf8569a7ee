#include "translate/lower.h"

#include "translate/windows.h"

static Term term_next(Terms *terms, Term operand) {
    return term_shift(terms, OP_NEXT, operand);
}

static Term term_until(Terms *terms, Term left, Term right) {
    return term_span(terms, OP_UNTIL, left, right);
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

static Term atoms_read_by(Terms *terms, Expr expr) {
    ExprNode node = expr_node(&terms->spec->vocabulary.exprs, expr);
    if (expr_arity(node.op) == 0)
        return node.op == EXPR_VARIABLE ? term_atom(terms, node.index, 0) : TERM_TRUE;
    Term left = atoms_read_by(terms, node.left);
    return expr_arity(node.op) == 2 ? term_and(terms, left, atoms_read_by(terms, node.right))
                                    : left;
}

static Term lower_comparison(Terms *terms, FormulaNode node) {
    if (node.variable == NO_VARIABLE)
        return term_comparison(terms, node, atoms_read_by(terms, node.expr));
    if (variable_is_boolean(&terms->spec->vocabulary.variables.items[node.variable]))
        return term_atom(terms, node.variable, 1);
    return term_comparison(terms, node, term_atom(terms, node.variable, 0));
}

/* A state holds if the trace is accepted from it: some edge is taken, and then its target holds. */
static Term lower_nfa(Lowering *lowering, const Nfa *nfa) {
    Terms *terms = lowering->terms;
    Term start = term_recursive_group(terms, nfa->state_count, (Traits){.unbounded = true});
    for (uint32_t state = 0; state < nfa->state_count && !terms->budget->stop; state++) {
        Term onwards = TERM_FALSE;
        for (uint32_t i = nfa->first_edge[state]; i < nfa->first_edge[state + 1]; i++) {
            Term may_end = nfa->accepting[nfa->edges[i].to];
            Term next = term_next(terms, (start + 2 * nfa->edges[i].to) ^ may_end) ^ may_end;
            Term guard = lower_formula(lowering, nfa->edges[i].guard);
            onwards = term_or(terms, onwards, term_and(terms, guard, next));
        }
        term_define(terms, start + 2 * state, onwards);
    }
    return start;
}

static uint32_t to_scale(const Scale *scale, Stretch stretch) {
    if (!scale)
        return stretch.steps;
    uint32_t most = scale->most;
    if (scale->one.steps && scale->one.window == stretch.window)
        most = scale->one.is_width == stretch.is_width ? scale->one.steps : scale->other;
    return stretch.steps < most ? stretch.steps : most;
}

static Term lower_window(Lowering *lowering, Formula formula, Term a, Term b) {
    Terms *terms = lowering->terms;
    FormulaNode node = formula_node(&terms->spec->formulas, formula);
    uint64_t from = to_scale(lowering->scale, (Stretch){formula, false, (uint32_t)node.from});
    uint64_t to = node.to;
    if (to != UNBOUNDED)
        to = from + to_scale(lowering->scale, (Stretch){formula, true, (uint32_t)(to - node.from)});
    Operator shift = operator_looks_back(node.op) ? OP_YESTERDAY : OP_NEXT;
    if (operator_arity(node.op) == 2)
        return term_window(terms, shift, a, from, to, b);
    Term dual = node.op == OP_ALWAYS_WITHIN || node.op == OP_HISTORICALLY_WITHIN;
    return term_window(terms, shift, TERM_TRUE, from, to, a ^ dual) ^ dual;
}

static Term lower(Lowering *lowering, Formula formula, Term a, Term b) {
    Terms *terms = lowering->terms;
    FormulaNode node = formula_node(&terms->spec->formulas, formula);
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
    case OP_COMPARE:
        return lower_comparison(terms, node);
    case OP_MATCHES:
        return lower_nfa(lowering, &terms->spec->nfas.items[node.nfa]);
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
    case OP_ALWAYS_WITHIN:
    case OP_ONCE_WITHIN:
    case OP_HISTORICALLY_WITHIN:
    case OP_UNTIL_WITHIN:
    case OP_SINCE_WITHIN:
        return lower_window(lowering, formula, a, b);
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
    }
    abort();
}

Term lower_formula(Lowering *lowering, Formula formula) {
    Terms *terms = lowering->terms;
    Budget *budget = terms->budget;
    Numbers stack = {0};
    Term result = TERM_FALSE;
    (void)BUDGET_PUSH(budget, stack, formula);
    while (stack.count && !budget->stop) {
        Formula top = stack.items[stack.count - 1];
        FormulaNode node = formula_node(&terms->spec->formulas, top);
        int arity = operator_arity(node.op);
        Term left = 0, right = 0;
        if (pair_map_get(&lowering->lowered, top, 0, &result))
            stack.count--;
        else if (arity > 0 && !pair_map_get(&lowering->lowered, node.left, 0, &left))
            (void)BUDGET_PUSH(budget, stack, node.left);
        else if (arity > 1 && !pair_map_get(&lowering->lowered, node.right, 0, &right))
            (void)BUDGET_PUSH(budget, stack, node.right);
        else
            pair_map_put(budget, &lowering->lowered, top, 0, lower(lowering, top, left, right));
    }
    BUDGET_FREE(budget, stack);
    return budget->stop ? TERM_FALSE : result;
}

void lowering_free(Lowering *lowering) {
    pair_map_free(lowering->terms->budget, &lowering->lowered);
}
