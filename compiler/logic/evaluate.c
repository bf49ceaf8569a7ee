#include "logic/evaluate.h"

#include "logic/comparison.h"
#include "logic/derive.h"

#include <string.h>

/* One node on one trace, given where its operands hold. */
typedef struct {
    FormulaNode node;
    const bool *left, *right;
    bool *holds;
    const Vocabulary *vocabulary;
    const Trace *trace;
} Row;

/* Whether `goal` is `wanted` at a step in the node's window, with `way`, unless it is NULL, true at
 * every step on the way there. Going back past the first step wraps round, beyond the last. */
static bool found_within(const Row *row, size_t step, const bool *way, const bool *goal,
                         bool wanted) {
    size_t stride = operator_looks_back(row->node.op) ? SIZE_MAX : 1;
    for (size_t at = step; at < row->trace->length; at += stride) {
        uint64_t far = trace_distance(row->vocabulary, row->trace, step, at, row->node.timed);
        if (far > row->node.to)
            return false;
        if (far >= row->node.from && goal[at] == wanted)
            return true;
        if (way && !way[at])
            return false;
    }
    return false;
}

/* The row is filled in from the end, or from the start for an operator that looks back. */
static bool holds_at(const Row *row, size_t t, const uint32_t *letter) {
    const bool *a = row->left, *b = row->right, *self = row->holds;
    bool first = t == 0, last = t + 1 == row->trace->length;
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
    case OP_COMPARE:
        return comparison_holds_of_letter(row->vocabulary, row->node, letter);
    case OP_MATCHES:
        break;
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
    case OP_ONCE_WITHIN:
        return found_within(row, t, NULL, a, true);
    case OP_ALWAYS_WITHIN:
    case OP_HISTORICALLY_WITHIN:
        return !found_within(row, t, NULL, a, false);
    case OP_UNTIL_WITHIN:
    case OP_SINCE_WITHIN:
        return found_within(row, t, a, b, true);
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

static const Nfa *nfa_of(const Spec *spec, FormulaNode node) {
    return node.op == OP_MATCHES ? &spec->nfas.items[node.nfa] : NULL;
}

static void count_users(const Spec *spec, Truth *truths, Formula count) {
    for (Formula formula = count; formula-- > 0;) {
        FormulaNode node = formula_node(&spec->formulas, formula);
        if (!truths[formula].users)
            continue;
        truths[node.left].users += operator_arity(node.op) >= 1;
        truths[node.right].users += operator_arity(node.op) == 2;
        const Nfa *nfa = nfa_of(spec, node);
        for (uint32_t i = 0; nfa && i < nfa_edge_count(nfa); i++)
            truths[nfa->edges[i].guard].users++;
    }
}

static void release(Truth *truth) {
    if (--truth->users == 0) {
        free(truth->holds);
        truth->holds = NULL;
    }
}

/* From the end: the states from which the rest of the trace is accepted. */
static void evaluate_nfa(const Nfa *nfa, const Row *row, Truth *truths) {
    size_t count = nfa->state_count;
    bool *later = allocate(2 * count, sizeof *later), *now = later + count;
    memcpy(later, nfa->accepting, count);
    for (size_t t = row->trace->length; t-- > 0;) {
        memset(now, 0, count);
        for (size_t state = 0; state < count; state++)
            for (uint32_t i = nfa->first_edge[state]; i < nfa->first_edge[state + 1]; i++)
                now[state] |= later[nfa->edges[i].to] && truths[nfa->edges[i].guard].holds[t];
        memcpy(later, now, count);
        row->holds[t] = now[0];
    }
    for (uint32_t i = 0; i < nfa_edge_count(nfa); i++)
        release(&truths[nfa->edges[i].guard]);
    free(later);
}

static void evaluate_on_signals(const Row *row) {
    const Vocabulary *vocabulary = row->vocabulary;
    size_t width = vocabulary->variables.count;
    uint32_t *letter = allocate(width, sizeof *letter);
    Deriver deriver = deriver_new(vocabulary);
    for (size_t t = 0; t < row->trace->length; t++) {
        memcpy(letter, &row->trace->values[t * width], width * sizeof *letter);
        deriver_step(&deriver, &row->trace->signals[t * vocabulary->signals.count], letter);
        row->holds[t] = deriver.values[row->node.expr].integer;
    }
    deriver_free(&deriver);
    free(letter);
}

static void evaluate_steps(const Row *row) {
    const Trace *trace = row->trace;
    for (size_t i = 0; i < trace->length; i++) {
        size_t t = operator_looks_back(row->node.op) ? i : trace->length - 1 - i;
        row->holds[t] = holds_at(row, t, &trace->values[t * row->vocabulary->variables.count]);
    }
}

static void evaluate(const Spec *spec, Formula formula, const Trace *trace, Truth *truths) {
    FormulaNode node = formula_node(&spec->formulas, formula);
    truths[formula].holds = allocate(trace->length, sizeof(bool));
    Row row = {node,
               truths[node.left].holds,
               truths[node.right].holds,
               truths[formula].holds,
               &spec->vocabulary,
               trace};
    if (node.op == OP_MATCHES)
        evaluate_nfa(nfa_of(spec, node), &row, truths);
    else if (node.op == OP_COMPARE && trace->signals)
        evaluate_on_signals(&row);
    else
        evaluate_steps(&row);
    if (operator_arity(node.op) >= 1)
        release(&truths[node.left]);
    if (operator_arity(node.op) == 2)
        release(&truths[node.right]);
}

/* The caller releases each rule's truth, and frees the whole. */
static Truth *evaluate_rules(const Spec *spec, const Rule *rules, size_t count,
                             const Trace *trace) {
    Formula end = 0;
    for (size_t i = 0; i < count; i++)
        end = rules[i].formula >= end ? rules[i].formula + 1 : end;
    Truth *truths = allocate(end, sizeof *truths);
    for (size_t i = 0; i < count; i++)
        truths[rules[i].formula].users++;
    count_users(spec, truths, end);
    for (Formula formula = 0; formula < end && trace->length > 0; formula++)
        if (truths[formula].users)
            evaluate(spec, formula, trace, truths);
    return truths;
}

void formula_holds_at_steps(const Spec *spec, Formula formula, const Trace *trace, bool *holds) {
    Truth *truths = evaluate_rules(spec, &(Rule){.formula = formula}, 1, trace);
    if (truths[formula].holds)
        memcpy(holds, truths[formula].holds, trace->length);
    release(&truths[formula]);
    free(truths);
}

bool rules_hold(const Spec *spec, const Rule *rules, size_t count, const Trace *trace,
                bool *verdicts) {
    Truth *truths = evaluate_rules(spec, rules, count, trace);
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
