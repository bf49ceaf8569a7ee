#include "logic/formula.h"

static bool is_node(const void *owner, uint32_t formula, const void *key) {
    const FormulaNode a = formula_node(owner, formula), *b = key;
    return a.op == b->op && a.left == b->left && a.right == b->right && a.from == b->from &&
           a.to == b->to && a.timed == b->timed;
}

Formula formula_intern(FormulaPool *pool, FormulaNode node) {
    const uint32_t fields[] = {node.op,       node.left,  node.right,
                               node.variable, node.value, (uint32_t)node.to};
    InternQuery query = {&node, hash_words(fields, COUNT_OF(fields)), is_node, pool};
    Formula formula = intern_add(&pool->table, query, (Formula)pool->nodes.count);
    if (formula == pool->nodes.count)
        VEC_PUSH(pool->nodes, node);
    return formula;
}

Formula formula_constant(FormulaPool *pool, Operator op) {
    return formula_intern(pool, (FormulaNode){.op = op});
}

Formula formula_atom(FormulaPool *pool, uint32_t variable, uint32_t value) {
    return formula_intern(pool, (FormulaNode){.op = OP_ATOM, .variable = variable, .value = value});
}

Formula formula_unary(FormulaPool *pool, Operator op, Formula operand) {
    return formula_intern(pool, (FormulaNode){.op = op, .left = operand});
}

Formula formula_bounded(FormulaPool *pool, Operator op, uint64_t from, uint64_t to,
                        Formula operand) {
    return formula_intern(pool, (FormulaNode){.op = op, .left = operand, .from = from, .to = to});
}

Formula formula_binary(FormulaPool *pool, Operator op, Formula left, Formula right) {
    return formula_intern(pool, (FormulaNode){.op = op, .left = left, .right = right});
}

Formula formula_copy(FormulaPool *pool, FormulaNode node, const Formula *copies) {
    if (operator_arity(node.op) >= 1)
        node.left = copies[node.left];
    if (operator_arity(node.op) == 2)
        node.right = copies[node.right];
    return formula_intern(pool, node);
}

void formula_pool_free(FormulaPool *pool) {
    free(pool->nodes.items);
    intern_free(&pool->table);
    *pool = (FormulaPool){0};
}
