#include "logic/evaluate.h"

/* One node on one trace, given where its operands hold. */
typedef struct {
    FormulaNode node;
    const bool *left, *right;
    bool *holds;
    size_t length;
} Row;

static bool looks_back(Operator op) {
    return op == OP_ONCE || op == OP_HISTORICALLY || op == OP_SINCE;
}

/* Whether the operand is `wanted` at one of the steps in the node's bounds. */
static bool found_within(const Row *row, size_t step, bool wanted) {
    for (size_t at = step + row->node.from; at <= step + row->node.to && at < row->length; at++)
        if (row->left[at] == wanted)
            return true;
    return false;
}

/* The row is filled in from the end, or from the start for an operator that looks back. */
static bool holds_at(const Row *row, size_t t, const uint32_t *letter) {
    const bool *a = row->left, *b = row->right, *self = row->holds;
    bool first = t == 0, last = t + 1 == row->length;
    switch (row->node.op) {
    case OP_FALSE:
        return false;
    case OP_TRUE:
        return true;
    case OP_FIRST:
        return first;
    case OP_LAST:
        return last;
    case OP_ATOM:
        return letter[row->node.variable] == row->node.value;
    case OP_NOT:
        return !a[t];
    case OP_NEXT:
        return !last && a[t + 1];
    case OP_WEAK_NEXT:
        return last || a[t + 1];
    case OP_EVENTUALLY:
        return a[t] || (!last && self[t + 1]);
    case OP_ALWAYS:
        return a[t] && (last || self[t + 1]);
    case OP_YESTERDAY:
        return !first && a[t - 1];
    case OP_WEAK_YESTERDAY:
        return first || a[t - 1];
    case OP_ONCE:
        return a[t] || (!first && self[t - 1]);
    case OP_HISTORICALLY:
        return a[t] && (first || self[t - 1]);
    case OP_EVENTUALLY_WITHIN:
        return found_within(row, t, true);
    case OP_ALWAYS_WITHIN:
        return !found_within(row, t, false);
    case OP_AND:
        return a[t] && b[t];
    case OP_OR:
        return a[t] || b[t];
    case OP_XOR:
        return a[t] != b[t];
    case OP_IMPLIES:
        return !a[t] || b[t];
    case OP_IFF:
        return a[t] == b[t];
    case OP_UNTIL:
        return b[t] || (a[t] && !last && self[t + 1]);
    case OP_RELEASE:
        return b[t] && (a[t] || last || self[t + 1]);
    case OP_WEAK_UNTIL:
        return b[t] || (a[t] && (last || self[t + 1]));
    case OP_STRONG_RELEASE:
        return b[t] && (a[t] || (!last && self[t + 1]));
    case OP_SINCE:
        return b[t] || (a[t] && !first && self[t - 1]);
    }
    abort();
}

typedef struct {
    uint32_t users; /* rules, and parents that have yet to be evaluated */
    bool *holds;    /* at each step; released with the last user */
} Truth;

static void count_users(const FormulaPool *pool, Truth *truths, Formula count) {
    for (Formula formula = count; formula-- > 0;) {
        FormulaNode node = formula_node(pool, formula);
        if (truths[formula].users) {
            truths[node.left].users += operator_arity(node.op) >= 1;
            truths[node.right].users += operator_arity(node.op) == 2;
        }
    }
}

static void release(Truth *truth) {
    if (--truth->users == 0) {
        free(truth->holds);
        truth->holds = NULL;
    }
}

static void evaluate(const Spec *spec, Formula formula, const Trace *trace, Truth *truths) {
    FormulaNode node = formula_node(&spec->formulas, formula);
    truths[formula].holds = allocate(trace->length, sizeof(bool));
    Row row = {node, truths[node.left].holds, truths[node.right].holds, truths[formula].holds,
               trace->length};
    for (size_t i = 0; i < trace->length; i++) {
        size_t t = looks_back(node.op) ? i : trace->length - 1 - i;
        row.holds[t] = holds_at(&row, t, &trace->values[t * spec->vocabulary.variables.count]);
    }
    if (operator_arity(node.op) >= 1)
        release(&truths[node.left]);
    if (operator_arity(node.op) == 2)
        release(&truths[node.right]);
}

bool rules_hold(const Spec *spec, const Rule *rules, size_t count, const Trace *trace,
                bool *verdicts) {
    Formula end = 0;
    for (size_t i = 0; i < count; i++)
        end = rules[i].formula >= end ? rules[i].formula + 1 : end;
    Truth *truths = allocate(end, sizeof *truths);
    for (size_t i = 0; i < count; i++)
        truths[rules[i].formula].users++;
    count_users(&spec->formulas, truths, end);
    for (Formula formula = 0; formula < end && trace->length > 0; formula++)
        if (truths[formula].users)
            evaluate(spec, formula, trace, truths);

    bool all = trace->length > 0;
    for (size_t i = 0; i < count; i++) {
        Truth *truth = &truths[rules[i].formula];
        bool holds = truth->holds && truth->holds[0];
        if (verdicts)
            verdicts[i] = holds;
        all = all && holds;
        release(truth);
    }
    free(truths);
    return all;
}

bool formula_holds(const Spec *spec, Formula formula, const Trace *trace) {
    return rules_hold(spec, &(Rule){.formula = formula}, 1, trace, NULL);
}

bool spec_holds(const Spec *spec, const Trace *trace) {
    return rules_hold(spec, spec->rules.items, spec->rules.count, trace, NULL);
}
