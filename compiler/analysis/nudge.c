#include "analysis/nudge.h"

#include <string.h>

static double as_real(NumberType type, Number number) {
    return type == TYPE_REAL ? number.real : (double)number.integer;
}

static void try_signals(Guess *guess) {
    const Vocabulary *vocabulary = guess->deriver->vocabulary;
    if (vocabulary->has_clock && guess->earlier &&
        guess->signals[vocabulary->clock].integer < guess->earlier[vocabulary->clock].integer)
        guess->signals[vocabulary->clock] = guess->earlier[vocabulary->clock];
    Deriver trial = *guess->deriver;
    deriver_step(&trial, guess->signals, guess->letter);
    guess->wrong = 0;
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        guess->wrong += guess->letter[i] != guess->wanted[i];
}

void guess_begin(Guess *guess) {
    const Vocabulary *vocabulary = guess->deriver->vocabulary;
    for (size_t i = 0; i < vocabulary->signals.count; i++)
        guess->signals[i] = guess->earlier ? guess->earlier[i] : (Number){0};
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        guess->letter[i] = guess->wanted[i];
        if (variable_is_derived(variable) && !variable_is_boolean(variable))
            guess->signals[variable->signal] = variable->numbers[guess->wanted[i]];
    }
    try_signals(guess);
}

/* One that the expression reads. */
static uint32_t random_signal(const ExprPool *exprs, Expr expr, Random *random) {
    ExprNode node = expr_node(exprs, expr);
    while (node.op != EXPR_SIGNAL) {
        ExprNode left = expr_node(exprs, node.left), right = expr_node(exprs, node.right);
        bool may_go_right = expr_arity(node.op) == 2 && right.reads;
        node = may_go_right && (!left.reads || random_below(random, 2)) ? right : left;
    }
    return node.index;
}

static void set_signal(const Signal *signal, double value, Number *number) {
    if (signal_type(signal) == TYPE_REAL && fabs(value) < 1e38)
        number->real = (signal->kind == SIGNAL_FLOAT ? (float)value : value) + 0.0;
    else if (fabs(value) < (signal->kind == SIGNAL_INT ? INT32_MAX : 0x1p62))
        number->integer = llround(value);
}

static void nudge(Guess *guess, uint32_t index, Random *random) {
    static const double NUDGES[] = {0, 0, 0, 1, -1, 1, -1, 0.5, -0.5, 2, -2, 10, -10};
    const Vocabulary *vocabulary = guess->deriver->vocabulary;
    const Variable *variable = &vocabulary->variables.items[index];
    if (!variable_is_boolean(variable)) {
        guess->signals[variable->signal] = variable->numbers[guess->wanted[index]];
        return;
    }
    const Number *values = guess->deriver->earlier;
    ExprNode test = expr_node(&vocabulary->exprs, *variable->tests);
    NumberType type = expr_node(&vocabulary->exprs, test.left).type;
    double gap = as_real(type, values[test.right]) - as_real(type, values[test.left]);
    uint32_t moved = random_signal(&vocabulary->exprs, *variable->tests, random);
    const Signal *signal = &vocabulary->signals.items[moved];
    double now = as_real(signal_type(signal), guess->signals[moved]);
    const double bases[] = {now + gap, now - gap, now, now * 2, 0};
    double base = bases[random_below(random, COUNT_OF(bases))];
    set_signal(signal, base + NUDGES[random_below(random, COUNT_OF(NUDGES))],
               &guess->signals[moved]);
}

/* Among the wrong ones, or if there are none, among all that are derived, of which there is one. */
static uint32_t random_variable(const Guess *guess, Random *random) {
    const Vocabulary *vocabulary = guess->deriver->vocabulary;
    uint32_t chosen = 0;
    for (uint32_t i = 0, seen = 0; i < vocabulary->variables.count; i++)
        if ((guess->wrong ? guess->letter[i] != guess->wanted[i]
                          : variable_is_derived(&vocabulary->variables.items[i])) &&
            random_below(random, ++seen) == 0)
            chosen = i;
    return chosen;
}

void guess_again(Guess *guess, Random *random) {
    size_t bytes = guess->deriver->vocabulary->signals.count * sizeof(Number),
           before = guess->wrong;
    memcpy(guess->saved, guess->signals, bytes);
    nudge(guess, random_variable(guess, random), random);
    try_signals(guess);
    if (guess->wrong > before && random_below(random, 4)) {
        memcpy(guess->signals, guess->saved, bytes);
        try_signals(guess);
    }
}
