#include "translate/arithmetic.h"

#include "logic/comparison.h"

typedef struct {
    Functions *functions;
    const Vocabulary *vocabulary;
    const PairMap *levels;
    VEC(Number) numbers; /* by leaf; the first two are 0 and 1, which are also false and true */
    PairMap leaves;      /* by the halves of a number */
    PairMap diagrams;    /* by expression */
} Calculator;

typedef struct {
    ExprOp op;
    NumberType operands;
    PairMap results;
} Operation;

static Diagram leaf_of(Calculator *calculator, Number number) {
    Budget *budget = calculator->functions->forest.budget;
    uint32_t low = (uint32_t)number.integer, high = (uint32_t)((uint64_t)number.integer >> 32),
             leaf;
    if (pair_map_get(&calculator->leaves, low, high, &leaf))
        return leaf;
    leaf = diagram_leaf((uint32_t)calculator->numbers.count);
    if (!BUDGET_PUSH(budget, calculator->numbers, number))
        return DIAGRAM_FALSE;
    pair_map_put(budget, &calculator->leaves, low, high, leaf);
    return leaf;
}

/* Its depth is at most the number of variables in one term. */
static Diagram apply(Calculator *calculator, Operation *operation, Diagram a, Diagram b) {
    Forest *forest = &calculator->functions->forest;
    const Number *numbers = calculator->numbers.items;
    Diagram result;
    if (forest->budget->stop)
        return DIAGRAM_FALSE;
    if (diagram_is_leaf(a) && diagram_is_leaf(b))
        return leaf_of(calculator,
                       number_apply(operation->op, operation->operands, numbers[diagram_state(a)],
                                    numbers[diagram_state(b)]));
    if (pair_map_get(&operation->results, a, b, &result))
        return result;
    uint32_t level =
        forest_level(forest, forest_level(forest, a) < forest_level(forest, b) ? a : b);
    for (uint32_t value = 0; value < forest->arities[level]; value++)
        forest_push(forest, apply(calculator, operation, forest_cofactor(forest, a, level, value),
                                  forest_cofactor(forest, b, level, value)));
    result = function_finish(calculator->functions, level);
    pair_map_put(forest->budget, &operation->results, a, b, result);
    return result;
}

static uint32_t level_of(const PairMap *levels, uint32_t variable) {
    uint32_t level;
    pair_map_get(levels, variable, 0, &level);
    return level;
}

static Diagram diagram_of(Calculator *calculator, Expr expr) {
    const ExprPool *exprs = &calculator->vocabulary->exprs;
    Forest *forest = &calculator->functions->forest;
    ExprNode node = expr_node(exprs, expr);
    Diagram result;
    if (pair_map_get(&calculator->diagrams, expr, 0, &result))
        return result;
    if (node.op == EXPR_CONSTANT)
        return leaf_of(calculator, node.constant);
    if (node.op == EXPR_VARIABLE) {
        const Variable *variable = &calculator->vocabulary->variables.items[node.index];
        for (uint32_t value = 0; value < variable->size; value++)
            forest_push(forest, leaf_of(calculator, variable->numbers[value]));
        result = function_finish(calculator->functions, level_of(calculator->levels, node.index));
    } else {
        Diagram left = diagram_of(calculator, node.left);
        Diagram right = expr_arity(node.op) == 2 ? diagram_of(calculator, node.right) : left;
        Operation operation = {.op = node.op, .operands = expr_node(exprs, node.left).type};
        result = apply(calculator, &operation, left, right);
        pair_map_free(forest->budget, &operation.results);
    }
    pair_map_put(forest->budget, &calculator->diagrams, expr, 0, result);
    return result;
}

Diagram function_of_comparison(Functions *functions, const Vocabulary *vocabulary,
                               const PairMap *levels, FormulaNode comparison) {
    Forest *forest = &functions->forest;
    if (comparison.variable != NO_VARIABLE) {
        uint32_t level = level_of(levels, comparison.variable);
        for (uint32_t value = 0; value < forest->arities[level]; value++)
            forest_push(forest,
                        diagram_leaf(comparison_holds_at_value(vocabulary, comparison, value)));
        return function_finish(functions, level);
    }
    Calculator calculator = {.functions = functions, .vocabulary = vocabulary, .levels = levels};
    leaf_of(&calculator, (Number){.integer = 0});
    leaf_of(&calculator, (Number){.integer = 1});
    Diagram result = diagram_of(&calculator, comparison.expr);
    BUDGET_FREE(forest->budget, calculator.numbers);
    pair_map_free(forest->budget, &calculator.leaves);
    pair_map_free(forest->budget, &calculator.diagrams);
    return forest->budget->stop ? DIAGRAM_FALSE : result;
}
