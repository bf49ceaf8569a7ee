#include "logic/formula.h"

static bool same_node(FormulaNode a, FormulaNode b) {
    return a.op == b.op && a.left == b.left && a.right == b.right && a.from == b.from &&
           a.to == b.to;
}

static uint32_t *slot_of(const FormulaPool *pool, FormulaNode node) {
    const uint32_t fields[] = {node.op, node.left, node.right, node.from, node.to};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        hash = (hash + fields[i]) * 0x9e3779b97f4a7c15u;
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &pool->slots[at & (pool->slot_count - 1)];
        if (*slot == 0 || same_node(pool->nodes.items[*slot - 1], node))
            return slot;
    }
}

static void grow(FormulaPool *pool) {
    free(pool->slots);
    pool->slot_count = pool->slot_count ? 2 * pool->slot_count : 64;
    pool->slots = allocate(pool->slot_count, sizeof *pool->slots);
    for (uint32_t i = 0; i < pool->nodes.count; i++)
        *slot_of(pool, pool->nodes.items[i]) = i + 1;
}

Formula formula_intern(FormulaPool *pool, FormulaNode node) {
    if (2 * pool->nodes.count >= pool->slot_count)
        grow(pool);
    uint32_t *slot = slot_of(pool, node);
    if (*slot == 0) {
        VEC_PUSH(pool->nodes, node);
        *slot = (uint32_t)pool->nodes.count;
    }
    return *slot - 1;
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

Formula formula_bounded(FormulaPool *pool, Operator op, uint32_t from, uint32_t to,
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
    free(pool->slots);
    *pool = (FormulaPool){0};
}
