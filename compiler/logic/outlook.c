#include "logic/outlook.h"

#include "logic/comparison.h"

/* An operand at each step; NULL steps for `true`. */
typedef struct {
    const uint8_t *steps;
    bool negated;
} Column;

static const Column ALWAYS = {NULL, false};

static Outlook at(Column column, size_t step) {
    Outlook outlook = column.steps ? column.steps[step] : OUTLOOK_YES;
    return column.negated ? OUTLOOK_YES - outlook : outlook;
}

static Outlook both(Outlook a, Outlook b) {
    return a < b ? a : b;
}

static Outlook either(Outlook a, Outlook b) {
    return a > b ? a : b;
}

static Column negation(Column column) {
    return (Column){column.steps, !column.negated};
}

/* `way U goal` or `way S goal` at a step, in the node's window. */
static Outlook reach(const Spec *spec, const Trace *trace, FormulaNode node, Column way,
                     Column goal, size_t step) {
    bool back = operator_looks_back(node.op);
    Outlook found = OUTLOOK_NO, open = OUTLOOK_YES;
    uint64_t far = 0;
    for (size_t i = step; i < trace->length && open > found; i += back ? SIZE_MAX : 1) {
        far = trace_distance(&spec->vocabulary, trace, step, i, node.timed);
        if (far > node.to)
            return found;
        if (far >= node.from)
            found = either(found, both(open, at(goal, i)));
        open = both(open, at(way, i));
    }
    bool may_come = !back && (node.timed || far < node.to);
    return may_come ? either(found, both(open, OUTLOOK_MAYBE)) : found;
}

/* With no window, from the adjacent step's result. */
static Outlook carry(Column way, Column goal, size_t step, Outlook adjacent) {
    return either(at(goal, step), both(at(way, step), adjacent));
}

static Outlook leaf_outlook(const Spec *spec, const Trace *trace, FormulaNode node, size_t step) {
    const uint32_t *letter = &trace->values[step * spec->vocabulary.variables.count];
    if (node.op == OP_MATCHES || (node.op == OP_LAST && step + 1 == trace->length))
        return OUTLOOK_MAYBE;
    bool holds =
        node.op == OP_TRUE || (node.op == OP_FIRST && step == 0) ||
        (node.op == OP_ATOM && letter[node.variable] == node.value) ||
        (node.op == OP_COMPARE && comparison_holds_of_letter(&spec->vocabulary, node, letter));
    return holds ? OUTLOOK_YES : OUTLOOK_NO;
}

/* `self` is the node's own row, filled in at the step beside this one. */
static Outlook outlook_at(const Spec *spec, const Trace *trace, FormulaNode node, Column a,
                          Column b, Column self, size_t t) {
    bool first = t == 0, last = t + 1 == trace->length;
    Outlook later = last || !operator_looks_ahead(node.op) ? OUTLOOK_MAYBE : at(self, t + 1);
    switch (node.op) {
    case OP_NOT:
        return at(negation(a), t);
    case OP_NEXT:
    case OP_WEAK_NEXT:
        return last ? OUTLOOK_MAYBE : at(a, t + 1);
    case OP_YESTERDAY:
        return first ? OUTLOOK_NO : at(a, t - 1);
    case OP_WEAK_YESTERDAY:
        return first ? OUTLOOK_YES : at(a, t - 1);
    case OP_EVENTUALLY:
        return either(at(a, t), later);
    case OP_ALWAYS:
        return both(at(a, t), later);
    case OP_ONCE:
        return either(at(a, t), first ? OUTLOOK_NO : at(self, t - 1));
    case OP_HISTORICALLY:
        return both(at(a, t), first ? OUTLOOK_YES : at(self, t - 1));
    case OP_EVENTUALLY_WITHIN:
    case OP_ONCE_WITHIN:
        return reach(spec, trace, node, ALWAYS, a, t);
    case OP_ALWAYS_WITHIN:
    case OP_HISTORICALLY_WITHIN:
        return OUTLOOK_YES - reach(spec, trace, node, ALWAYS, negation(a), t);
    case OP_AND:
        return both(at(a, t), at(b, t));
    case OP_OR:
        return either(at(a, t), at(b, t));
    case OP_IMPLIES:
        return either(at(negation(a), t), at(b, t));
    case OP_XOR:
    case OP_IFF:
        b.negated = node.op == OP_XOR;
        return either(both(at(a, t), at(b, t)), both(at(negation(a), t), at(negation(b), t)));
    case OP_UNTIL:
    case OP_WEAK_UNTIL:
        return carry(a, b, t, later);
    case OP_RELEASE:
    case OP_STRONG_RELEASE:
        return both(at(b, t), either(at(a, t), later));
    case OP_SINCE:
        return carry(a, b, t, first ? OUTLOOK_NO : at(self, t - 1));
    case OP_UNTIL_WITHIN:
    case OP_SINCE_WITHIN:
        return reach(spec, trace, node, a, b, t);
    default:
        return leaf_outlook(spec, trace, node, t);
    }
}

Outlook formula_outlook(const Spec *spec, Formula formula, const Trace *trace) {
    Arena arena = {0};
    uint8_t **rows = arena_allocate(&arena, formula + 1, sizeof *rows);
    rows[formula] = arena_allocate(&arena, trace->length, 1);
    for (Formula user = formula + 1; user-- > 0;) {
        FormulaNode node = formula_node(&spec->formulas, user);
        for (int k = 0; rows[user] && k < operator_arity(node.op); k++)
            if (!rows[k ? node.right : node.left])
                rows[k ? node.right : node.left] = arena_allocate(&arena, trace->length, 1);
    }
    for (Formula each = 0; each <= formula; each++) {
        FormulaNode node = formula_node(&spec->formulas, each);
        Column a = {rows[node.left], false}, b = {rows[node.right], false},
               self = {rows[each], false};
        for (size_t i = 0; rows[each] && i < trace->length; i++) {
            size_t t = operator_looks_back(node.op) ? i : trace->length - 1 - i;
            rows[each][t] = (uint8_t)outlook_at(spec, trace, node, a, b, self, t);
        }
    }
    Outlook outlook = rows[formula][0];
    arena_free(&arena);
    return outlook;
}
