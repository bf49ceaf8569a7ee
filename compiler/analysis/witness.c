/* Goes step by step, changing one signal at a time to bring a comparison that is wrong nearer to
 * right. Any values will do that keep the claims true, with the later steps as they were. */
#include "analysis/witness.h"

#include "base/random.h"
#include "logic/derive.h"
#include "logic/evaluate.h"

#include <string.h>

/* The work is counted in nodes evaluated, so every machine finds the same values. */
enum { TRIES_PER_STEP = 4000, MAX_WORK = 50000000 };

typedef struct {
    const Spec *spec;
    const Claim *claims;
    size_t claim_count;
    Trace trace;     /* has no signals, so that the claims are judged by its variables */
    Deriver deriver; /* has taken the steps that are settled */
    Random random;
    int64_t work_left;
} Search;

/* One step's signals, and what comes of them. */
typedef struct {
    Number *signals;
    uint32_t *letter;
    const uint32_t *wanted;
    const Number *earlier; /* the previous step's signals, or NULL */
    const Number *values;  /* of every expression */
} Step;

static double as_real(NumberType type, Number number) {
    return type == TYPE_REAL ? number.real : (double)number.integer;
}

/* Returns how many derived variables are not as wanted. */
static size_t try_signals(Search *search, Step *step) {
    const Vocabulary *vocabulary = &search->spec->vocabulary;
    if (vocabulary->has_clock && step->earlier &&
        step->signals[vocabulary->clock].integer < step->earlier[vocabulary->clock].integer)
        step->signals[vocabulary->clock] = step->earlier[vocabulary->clock];
    Deriver trial = search->deriver;
    deriver_step(&trial, step->signals, step->letter);
    step->values = trial.values;
    search->work_left -= (int64_t)(vocabulary->exprs.nodes.count + vocabulary->variables.count);
    size_t wrong = 0;
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        wrong += step->letter[i] != step->wanted[i];
    return wrong;
}

static bool claims_hold(Search *search) {
    search->work_left -= (int64_t)(search->trace.length * search->spec->formulas.nodes.count);
    for (const Claim *claim = search->claims; claim < search->claims + search->claim_count; claim++)
        if (rules_hold(search->spec, claim->rules, claim->count, &search->trace, NULL) !=
            claim->holds)
            return false;
    return true;
}

/* One that the expression reads. */
static uint32_t random_signal(Search *search, Expr expr) {
    const ExprPool *exprs = &search->spec->vocabulary.exprs;
    ExprNode node = expr_node(exprs, expr);
    while (node.op != EXPR_SIGNAL) {
        ExprNode left = expr_node(exprs, node.left), right = expr_node(exprs, node.right);
        bool may_go_right = expr_arity(node.op) == 2 && right.reads;
        node = may_go_right && (!left.reads || random_below(&search->random, 2)) ? right : left;
    }
    return node.index;
}

static void set_signal(const Signal *signal, double value, Number *number) {
    if (signal_type(signal) == TYPE_REAL && fabs(value) < 1e38)
        number->real = (signal->kind == SIGNAL_FLOAT ? (float)value : value) + 0.0;
    else if (fabs(value) < (signal->kind == SIGNAL_INT ? INT32_MAX : 0x1p62))
        number->integer = llround(value);
}

static void change_signal(Search *search, Step *step, const Variable *wrong, uint32_t wanted) {
    static const double NUDGES[] = {0, 0, 0, 1, -1, 1, -1, 0.5, -0.5, 2, -2, 10, -10};
    const Vocabulary *vocabulary = &search->spec->vocabulary;
    if (!variable_is_boolean(wrong)) {
        step->signals[wrong->signal] = wrong->numbers[wanted];
        return;
    }
    ExprNode test = expr_node(&vocabulary->exprs, *wrong->tests);
    NumberType type = expr_node(&vocabulary->exprs, test.left).type;
    double gap = as_real(type, step->values[test.right]) - as_real(type, step->values[test.left]);
    uint32_t index = random_signal(search, *wrong->tests);
    const Signal *signal = &vocabulary->signals.items[index];
    double now = as_real(signal_type(signal), step->signals[index]);
    const double guesses[] = {now + gap, now - gap, now, now * 2, 0};
    set_signal(signal,
               guesses[random_below(&search->random, COUNT_OF(guesses))] +
                   NUDGES[random_below(&search->random, COUNT_OF(NUDGES))],
               &step->signals[index]);
}

static void change_something(Search *search, Step *step, size_t wrong) {
    uint32_t skipped = random_below(&search->random, (uint32_t)wrong), i = 0;
    while (step->letter[i] == step->wanted[i] || skipped-- > 0)
        i++;
    change_signal(search, step, &search->spec->vocabulary.variables.items[i], step->wanted[i]);
}

static void start_step(const Vocabulary *vocabulary, Step *step) {
    if (step->earlier)
        memcpy(step->signals, step->earlier, vocabulary->signals.count * sizeof(Number));
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if (variable_is_derived(variable) && !variable_is_boolean(variable))
            step->signals[variable->signal] = variable->numbers[step->wanted[i]];
    }
}

/* A change that makes things worse is mostly undone. */
static bool settle_step(Search *search, Step *step, Number *saved) {
    const Vocabulary *vocabulary = &search->spec->vocabulary;
    size_t bytes = vocabulary->signals.count * sizeof *saved;
    start_step(vocabulary, step);
    size_t wrong = try_signals(search, step);
    for (int tries = 0; wrong > 0 && !claims_hold(search); tries++) {
        if (tries == TRIES_PER_STEP || search->work_left < 0)
            return false;
        memcpy(saved, step->signals, bytes);
        change_something(search, step, wrong);
        size_t after = try_signals(search, step);
        if (after > wrong && random_below(&search->random, 4)) {
            memcpy(step->signals, saved, bytes);
            after = try_signals(search, step);
        }
        wrong = after;
    }
    deriver_step(&search->deriver, step->signals, step->letter);
    return true;
}

bool find_signal_values(const Spec *spec, const Claim *claims, size_t count, Trace *trace) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    size_t width = vocabulary->variables.count, signals = vocabulary->signals.count;
    if (signals == 0)
        return true;
    Trace found = {trace->length, allocate(trace->length * width, sizeof(uint32_t)),
                   allocate((trace->length + 1) * signals, sizeof(Number))};
    memcpy(found.values, trace->values, trace->length * width * sizeof(uint32_t));
    Search search = {spec,
                     claims,
                     count,
                     {.length = found.length, .values = found.values},
                     deriver_new(vocabulary),
                     random_seeded(0, 0),
                     MAX_WORK};
    bool ok = true;
    for (size_t t = 0; ok && t < trace->length; t++) {
        Step step = {&found.signals[t * signals], &found.values[t * width],
                     &trace->values[t * width],
                     .earlier = t ? &found.signals[(t - 1) * signals] : NULL};
        ok = settle_step(&search, &step, &found.signals[trace->length * signals]);
    }
    deriver_free(&search.deriver);
    trace_free(ok ? trace : &found);
    if (ok)
        *trace = found;
    return ok;
}

const char **list_free_comparisons(Arena *arena, const Vocabulary *vocabulary) {
    const char **names = arena_allocate(arena, vocabulary->variables.count + 1, sizeof *names);
    for (size_t i = 0, count = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool is_clock = vocabulary->has_clock && variable->signal == vocabulary->clock;
        if (variable_is_derived(variable) && variable_is_boolean(variable))
            names[count++] = variable->name;
        else if (variable_is_derived(variable) && is_clock)
            names[count++] = arena_format(arena, "%s against its thresholds", variable->name);
    }
    return names;
}
