#include "logic/expr.h"

#include "base/compare.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool is_node(const void *owner, uint32_t expr, const void *key) {
    const ExprNode a = expr_node(owner, expr), *b = key;
    return a.op == b->op && a.type == b->type && a.left == b->left && a.right == b->right &&
           a.index == b->index && a.constant.integer == b->constant.integer;
}

static Expr intern(ExprPool *pool, ExprNode node) {
    uint64_t constant = (uint64_t)node.constant.integer;
    const uint32_t fields[] = {node.op,    node.left,          node.right,
                               node.index, (uint32_t)constant, (uint32_t)(constant >> 32)};
    InternQuery query = {&node, hash_words(fields, COUNT_OF(fields)), is_node, pool};
    Expr expr = intern_add(&pool->table, query, (Expr)pool->nodes.count);
    if (expr == pool->nodes.count)
        VEC_PUSH(pool->nodes, node);
    return expr;
}

uint32_t integer_bits(int64_t value) {
    if (value == NO_INTEGER)
        return ANY_BITS;
    uint32_t bits = 0;
    while ((uint64_t)llabs(value) > UINT64_C(1) << bits)
        bits++;
    return bits < 63 ? bits : ANY_BITS;
}

Expr expr_constant(ExprPool *pool, NumberType type, Number value) {
    if (type == TYPE_REAL && isnan(value.real))
        value.real = NAN;
    uint32_t bits = type == TYPE_REAL ? 0 : integer_bits(value.integer);
    return intern(pool,
                  (ExprNode){EXPR_CONSTANT, type, .constant = value, .bits = bits, .size = 1});
}

Expr expr_input(ExprPool *pool, ExprOp op, uint32_t index, NumberType type, uint32_t bits) {
    return intern(pool, (ExprNode){op, type, .index = index, .bits = bits, .size = 1,
                                   .reads = op == EXPR_SIGNAL ? READS_SIGNAL : READS_VARIABLE});
}

static uint32_t bits_of_result(ExprOp op, ExprNode a, ExprNode b) {
    uint32_t bits = larger(a.bits, b.bits);
    if (op == EXPR_ADD || op == EXPR_SUBTRACT)
        bits++;
    else if (op == EXPR_MULTIPLY)
        bits = a.bits + b.bits;
    else if ((op == EXPR_DIVIDE || op == EXPR_REMAINDER) &&
             (b.op != EXPR_CONSTANT || b.constant.integer == 0))
        bits = ANY_BITS;
    return bits < 63 ? bits : ANY_BITS;
}

/* With one operand, `right` is `left`. */
static Expr operation(ExprPool *pool, ExprOp op, Expr left, Expr right) {
    ExprNode a = expr_node(pool, left), b = expr_node(pool, right);
    NumberType type = expr_compares(op) ? TYPE_TRUTH : op == EXPR_TO_REAL ? TYPE_REAL : a.type;
    if (op != EXPR_PREV && a.op == EXPR_CONSTANT && b.op == EXPR_CONSTANT)
        return expr_constant(pool, type, number_apply(op, a.type, a.constant, b.constant));
    bool binary = expr_arity(op) == 2;
    uint32_t size = 1 + a.size + (binary ? b.size : 0);
    return intern(pool, (ExprNode){op, type, left, binary ? right : 0,
                                   .reads = a.reads | b.reads | (op == EXPR_PREV ? READS_PAST : 0),
                                   .bits = type == TYPE_INTEGER ? bits_of_result(op, a, b) : 0,
                                   .depth = 1 + larger(a.depth, b.depth),
                                   .size = size > MAX_EXPR_SIZE ? MAX_EXPR_SIZE + 1 : size});
}

static Expr as_real(ExprPool *pool, Expr expr) {
    bool is_real = expr_node(pool, expr).type == TYPE_REAL;
    return is_real ? expr : operation(pool, EXPR_TO_REAL, expr, expr);
}

Expr expr_unary(ExprPool *pool, ExprOp op, Expr operand) {
    if (op != EXPR_NEGATE && op != EXPR_ABS)
        operand = as_real(pool, operand);
    return op == EXPR_TO_REAL ? operand : operation(pool, op, operand, operand);
}

Expr expr_binary(ExprPool *pool, ExprOp op, Expr left, Expr right) {
    if (expr_node(pool, left).type != expr_node(pool, right).type) {
        left = as_real(pool, left);
        right = as_real(pool, right);
    }
    return operation(pool, op, left, right);
}

void expr_pool_free(ExprPool *pool) {
    free(pool->nodes.items);
    intern_free(&pool->table);
    *pool = (ExprPool){0};
}

void exprs_mark_operands(const ExprPool *pool, bool *marks) {
    for (size_t expr = pool->nodes.count; expr-- > 0;) {
        ExprNode node = pool->nodes.items[expr];
        marks[node.left] |= marks[expr] && expr_arity(node.op) >= 1;
        marks[node.right] |= marks[expr] && expr_arity(node.op) == 2;
    }
}

void exprs_evaluate(const ExprPool *pool, ExprInputs inputs, const Number *before, Number *now) {
    const ExprNode *nodes = pool->nodes.items;
    for (size_t i = 0; i < pool->nodes.count; i++) {
        const ExprNode *node = &nodes[i];
        if (node->op == EXPR_CONSTANT)
            now[i] = node->constant;
        else if (node->op == EXPR_SIGNAL)
            now[i] = inputs.signals[node->index];
        else if (node->op == EXPR_VARIABLE)
            now[i] = inputs.variables[node->index];
        else if (node->op == EXPR_PREV)
            now[i] = before ? before[node->left] : now[node->right];
        else
            now[i] =
                number_apply(node->op, nodes[node->left].type, now[node->left], now[node->right]);
    }
}

const char *expr_spelling(ExprOp op) {
    static const char *const SPELLINGS[] = {
        [EXPR_NEGATE] = "-",    [EXPR_ABS] = "abs",    [EXPR_SQRT] = "sqrt",
        [EXPR_SIN] = "sin",     [EXPR_COS] = "cos",    [EXPR_EXP] = "exp",
        [EXPR_PREV] = "prev",   [EXPR_ADD] = "+",      [EXPR_SUBTRACT] = "-",
        [EXPR_MULTIPLY] = "*",  [EXPR_DIVIDE] = "/",   [EXPR_MIN] = "min",
        [EXPR_REMAINDER] = "%", [EXPR_MAX] = "max",    [EXPR_LESS] = "<",
        [EXPR_AT_MOST] = "<=",  [EXPR_GREATER] = ">",  [EXPR_EQUAL] = "=",
        [EXPR_AT_LEAST] = ">=", [EXPR_UNEQUAL] = "!=",
    };
    return SPELLINGS[op] ? SPELLINGS[op] : "";
}

bool expr_function_named(const char *name, ExprOp *op) {
    for (*op = EXPR_ABS; *op <= EXPR_MAX; ++*op)
        if (isalpha((unsigned char)*name) && strcmp(name, expr_spelling(*op)) == 0)
            return true;
    return false;
}

void print_number(Text *out, NumberType type, Number number) {
    if (number_is_missing(type, number)) {
        text_add(out, "nan");
    } else if (type != TYPE_REAL) {
        text_format(out, "%" PRId64, number.integer);
    } else {
        char text[32];
        for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
            snprintf(text, sizeof text, "%.*g", digits, number.real);
            if (strtod(text, NULL) == number.real)
                break;
        }
        text_format(out, "%s%s", text, strpbrk(text, ".ei") ? "" : ".0");
    }
}
