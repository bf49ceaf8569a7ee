#include "logic/cases.h"

#include "base/tuples.h"

/* A term is the expression `terms[i]` where `guards[i]` holds. The guards exclude each other. */
typedef struct {
    Tuples terms;
    VEC(Formula) guards;
} Cases;

typedef struct {
    Vocabulary *vocabulary;
    FormulaPool *pool;
    size_t made;
} Splitter;

static Formula both(FormulaPool *pool, Formula a, Formula b) {
    if (formula_node(pool, a).op == OP_TRUE)
        return b;
    return formula_node(pool, b).op == OP_TRUE ? a : formula_binary(pool, OP_AND, a, b);
}

static void add_case(Splitter *splitter, Cases *cases, Expr term, Formula guard) {
    uint32_t number = tuples_intern(&cases->terms, &term);
    splitter->made++;
    if (number < cases->guards.count)
        cases->guards.items[number] =
            formula_binary(splitter->pool, OP_OR, cases->guards.items[number], guard);
    else
        VEC_PUSH(cases->guards, guard);
}

static Expr term_of(const Cases *cases, size_t i) {
    return *tuples_at(&cases->terms, (uint32_t)i);
}

static void cases_free(Cases *cases) {
    tuples_free(&cases->terms);
    free(cases->guards.items);
}

/* A constant has no need of `prev`, since the guards tell the first step from the others. */
static void split_prev(Splitter *splitter, const Cases *earlier, const Cases *initial,
                       Cases *cases) {
    FormulaPool *pool = splitter->pool;
    ExprPool *exprs = &splitter->vocabulary->exprs;
    for (size_t i = 0; i < earlier->guards.count; i++) {
        Expr term = term_of(earlier, i);
        add_case(splitter, cases,
                 expr_node(exprs, term).reads ? expr_binary(exprs, EXPR_PREV, term, term) : term,
                 formula_unary(pool, OP_YESTERDAY, earlier->guards.items[i]));
    }
    for (size_t i = 0; i < initial->guards.count; i++)
        add_case(splitter, cases, term_of(initial, i),
                 both(pool, formula_constant(pool, OP_FIRST), initial->guards.items[i]));
}

static void split_operation(Splitter *splitter, ExprOp op, const Cases *left, const Cases *right,
                            Cases *cases) {
    ExprPool *exprs = &splitter->vocabulary->exprs;
    for (size_t i = 0; i < left->guards.count; i++) {
        if (expr_arity(op) == 1)
            add_case(splitter, cases, expr_unary(exprs, op, term_of(left, i)),
                     left->guards.items[i]);
        for (size_t j = 0; j < right->guards.count && splitter->made <= MAX_CASES; j++)
            add_case(splitter, cases, expr_binary(exprs, op, term_of(left, i), term_of(right, j)),
                     both(splitter->pool, left->guards.items[i], right->guards.items[j]));
    }
}

static bool is_constant_or_of_signals(ExprNode node) {
    return !(node.reads & READS_VARIABLE) && node.reads != READS_PAST;
}

static Cases split(Splitter *splitter, Expr expr) {
    ExprPool *exprs = &splitter->vocabulary->exprs;
    ExprNode node = expr_node(exprs, expr);
    Cases cases = {.terms.width = 1};
    if (splitter->made > MAX_CASES)
        return cases;
    if (is_constant_or_of_signals(node)) {
        add_case(splitter, &cases, expr, formula_constant(splitter->pool, OP_TRUE));
    } else if (node.op == EXPR_VARIABLE) {
        const Variable *variable = &splitter->vocabulary->variables.items[node.index];
        for (uint32_t value = 0; value < variable->size; value++)
            add_case(splitter, &cases, expr_integer(exprs, variable->numbers[value].integer),
                     formula_atom(splitter->pool, node.index, value));
    } else {
        Cases left = split(splitter, node.left);
        Cases right = expr_arity(node.op) == 2 ? split(splitter, node.right) : (Cases){0};
        if (node.op == EXPR_PREV)
            split_prev(splitter, &left, &right, &cases);
        else
            split_operation(splitter, node.op, &left, &right, &cases);
        cases_free(&left);
        cases_free(&right);
    }
    return cases;
}

static Formula leaf(Spec *spec, Expr comparison) {
    ExprNode node = expr_node(&spec->vocabulary.exprs, comparison);
    if (node.op == EXPR_CONSTANT)
        return formula_constant(&spec->formulas, node.constant.integer ? OP_TRUE : OP_FALSE);
    return formula_intern(
        &spec->formulas,
        (FormulaNode){.op = OP_COMPARE, .variable = NO_VARIABLE, .expr = comparison});
}

bool formula_of_comparison(Spec *spec, Expr comparison, Formula *formula) {
    ExprNode node = expr_node(&spec->vocabulary.exprs, comparison);
    if (is_constant_or_of_signals(node) || node.reads == READS_VARIABLE) {
        *formula = leaf(spec, comparison);
        return true;
    }
    FormulaPool *pool = &spec->formulas;
    Splitter splitter = {.vocabulary = &spec->vocabulary, .pool = pool};
    Cases cases = split(&splitter, comparison);
    Formula never = *formula = formula_constant(pool, OP_FALSE);
    for (size_t i = 0; i < cases.guards.count; i++) {
        Formula rest = leaf(spec, term_of(&cases, i));
        if (rest == never)
            continue;
        Formula one = both(pool, cases.guards.items[i], rest);
        *formula = *formula == never ? one : formula_binary(pool, OP_OR, *formula, one);
    }
    cases_free(&cases);
    return splitter.made <= MAX_CASES;
}
