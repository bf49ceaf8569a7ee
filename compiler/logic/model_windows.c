/* Declare's time windows as formulas with windows in time, which monitors take. */
#include "logic/model.h"

enum { US_PER_MS = 1000 };

static bool arguments_overlap(const Constraint *constraint) {
    for (size_t i = 0; i < constraint->alternatives[0].count; i++)
        if (constraint_names(constraint, 1, constraint->alternatives[0].activities[i]))
            return true;
    return constraint_names(constraint, 1, constraint->activities[0]);
}

bool window_has_formula(const Constraint *constraint) {
    const DeclareTemplate *template = constraint->kind.template;
    bool needs_another =
        constraint->strict || template->scope == SCOPE_CHAIN ||
        (template->scope == SCOPE_ALTERNATE && template->activation != ACTIVATED_BY_B);
    return template->activation == ACTIVATED_NEVER || !needs_another ||
           !arguments_overlap(constraint);
}

void model_add_clock(const Model *model, Vocabulary *vocabulary) {
    TimeUnit unit = UNIT_MS;
    for (size_t i = 0; i < model->constraints.count; i++) {
        const Window *window = model->constraints.items[i].window;
        vocabulary->has_clock |= window != NULL;
        if (window && (window->least % US_PER_MS != 0 || window->most % US_PER_MS != 0))
            unit = UNIT_US;
    }
    if (!vocabulary->has_clock)
        return;
    vocabulary->unit = unit;
    vocabulary->clock = (uint32_t)vocabulary->signals.count;
    VEC_PUSH(vocabulary->signals, (Signal){"time", SIGNAL_TIME});
}

typedef struct {
    FormulaPool *pool;
    uint64_t from, to;
} Builder;

#define NOT(p) formula_unary(t->pool, OP_NOT, p)
#define X(p) formula_unary(t->pool, OP_NEXT, p)
#define Y(p) formula_unary(t->pool, OP_YESTERDAY, p)
#define AND(p, q) formula_binary(t->pool, OP_AND, p, q)
#define OR(p, q) formula_binary(t->pool, OP_OR, p, q)
#define UNTIL(p, q) formula_binary(t->pool, OP_UNTIL, p, q)

static Formula within(const Builder *t, Operator op, Formula left, Formula right) {
    return formula_intern(
        t->pool,
        (FormulaNode){
            .op = op, .left = left, .right = right, .timed = true, .from = t->from, .to = t->to});
}

/* The latest such event lies a window back. */
static Formula since_latest(const Builder *t, Formula event) {
    return within(t, OP_SINCE_WITHIN, NOT(event), event);
}

static Formula answered_later(const Builder *t, TargetScope scope, Formula activation,
                              Formula target) {
    if (scope == SCOPE_ONWARD)
        return within(t, OP_EVENTUALLY_WITHIN, target, 0);
    Formula on_time = AND(target, since_latest(t, activation));
    if (scope == SCOPE_CHAIN)
        return X(on_time);
    Formula not_yet_late = since_latest(&(Builder){t->pool, 0, t->to}, activation);
    return X(UNTIL(AND(NOT(activation), not_yet_late), on_time));
}

static Formula answered_earlier(const Builder *t, TargetScope scope, Formula activation,
                                Formula target) {
    if (scope == SCOPE_ONWARD)
        return within(t, OP_ONCE_WITHIN, target, 0);
    if (scope == SCOPE_CHAIN)
        return AND(Y(target), since_latest(t, target));
    return within(t, OP_SINCE_WITHIN, NOT(Y(activation)), target);
}

static Formula direction(const Builder *t, const DeclareTemplate *template, bool by_b,
                         Formula activation, Formula target) {
    Formula answered;
    if (template->scope == SCOPE_TRACE)
        answered = OR(answered_earlier(t, SCOPE_ONWARD, activation, target),
                      answered_later(t, SCOPE_ONWARD, activation, target));
    else
        answered =
            (by_b ? answered_earlier : answered_later)(t, template->scope, activation, target);
    return formula_unary(t->pool, OP_ALWAYS,
                         formula_binary(t->pool, OP_IMPLIES, activation,
                                        template->forbids ? NOT(answered) : answered));
}

Formula window_formula(Spec *spec, const Constraint *constraint, Formula a, Formula b) {
    const DeclareTemplate *template = constraint->kind.template;
    uint64_t unit = spec->vocabulary.unit == UNIT_MS ? US_PER_MS : 1;
    const Builder *t = &(Builder){&spec->formulas, (uint64_t)constraint->window->least / unit,
                                  (uint64_t)constraint->window->most / unit};
    switch (template->activation) {
    case ACTIVATED_BY_A:
        return direction(t, template, false, a, b);
    case ACTIVATED_BY_B:
        return direction(t, template, true, b, a);
    case ACTIVATED_BY_BOTH:
        return AND(direction(t, template, false, a, b), direction(t, template, true, b, a));
    case ACTIVATED_NEVER:
        break;
    }
    if (declare_asks_for_one(constraint->kind))
        return within(t, OP_EVENTUALLY_WITHIN, a == b ? a : OR(a, b), 0);
    Formula in_window = within(t, OP_ONCE_WITHIN, formula_constant(t->pool, OP_FIRST), 0);
    return declare_formula(t->pool, constraint->kind, AND(a, in_window), AND(b, in_window));
}
