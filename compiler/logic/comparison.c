#include "logic/comparison.h"

/* Of a term with no `prev`, whose only signal has the value `sample`. */
static Number value_at(const Vocabulary *vocabulary, Expr expr, Number sample,
                       const uint32_t *letter) {
    ExprNode node = expr_node(&vocabulary->exprs, expr);
    if (node.op == EXPR_VARIABLE && letter)
        return vocabulary->variables.items[node.index].numbers[letter[node.index]];
    if (expr_arity(node.op) == 0)
        return node.op == EXPR_SIGNAL ? sample : node.constant;
    Number a = value_at(vocabulary, node.left, sample, letter);
    Number b = expr_arity(node.op) == 2 ? value_at(vocabulary, node.right, sample, letter) : a;
    return number_apply(node.op, expr_node(&vocabulary->exprs, node.left).type, a, b);
}

bool comparison_holds_at_value(const Vocabulary *vocabulary, FormulaNode node, uint32_t value) {
    const Variable *variable = &vocabulary->variables.items[node.variable];
    if (variable_is_boolean(variable))
        return value;
    return value_at(vocabulary, node.expr, variable->numbers[value], NULL).integer;
}

bool comparison_holds_of_letter(const Vocabulary *vocabulary, FormulaNode node,
                                const uint32_t *letter) {
    if (node.variable != NO_VARIABLE)
        return comparison_holds_at_value(vocabulary, node, letter[node.variable]);
    return value_at(vocabulary, node.expr, (Number){0}, letter).integer;
}
