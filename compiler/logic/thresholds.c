#include "logic/thresholds.h"

#include "base/tuples.h"
#include "logic/print.h"

#include <float.h>
#include <string.h>

/* Beyond this a double cannot tell all integers apart. */
static const double EXACT_INTEGERS = 0x1p53;

/* `signal op constant`; or `signal op signal`, which only tells a number from a NaN. */
typedef struct {
    uint32_t signal;
    ExprOp op;
    ExprNode constant;
} Threshold;

/* Where one interval ends and the next begins. */
typedef struct {
    Number least;    /* of the interval above */
    Number constant; /* as written: the cut is `signal > constant` if strict, else >= */
    bool strict;
} Cut;

typedef VEC(Cut) Cuts;

static ExprOp mirrored(ExprOp op) {
    return op >= EXPR_EQUAL ? op : op >= EXPR_GREATER ? op - 2 : op + 2;
}

static bool as_threshold(const ExprPool *exprs, Expr comparison, Threshold *threshold) {
    ExprNode node = expr_node(exprs, comparison);
    bool flipped = expr_node(exprs, node.left).op == EXPR_CONSTANT;
    ExprNode subject = expr_node(exprs, flipped ? node.right : node.left);
    ExprNode constant = expr_node(exprs, flipped ? node.left : node.right);
    if (subject.op == EXPR_TO_REAL && fabs(constant.constant.real) < EXACT_INTEGERS)
        subject = expr_node(exprs, subject.left);
    *threshold = (Threshold){subject.index, flipped ? mirrored(node.op) : node.op, constant};
    bool is_constant =
        constant.op == EXPR_CONSTANT && !number_is_missing(constant.type, constant.constant);
    return subject.op == EXPR_SIGNAL && (is_constant || node.left == node.right);
}

/* The next value of the signal's type, upwards or downwards. */
static Number neighbour(SignalKind kind, Number number, int direction) {
    if (kind == SIGNAL_DOUBLE)
        return (Number){.real = nextafter(number.real, direction * (double)INFINITY)};
    if (kind == SIGNAL_FLOAT)
        return (Number){.real = nextafterf((float)number.real, (float)direction * INFINITY)};
    return (Number){.integer = number.integer + direction};
}

static Number extreme(SignalKind kind, int direction) {
    if (kind == SIGNAL_INT)
        return (Number){.integer = direction < 0 ? INT32_MIN : INT32_MAX};
    return kind == SIGNAL_TIME ? (Number){.integer = direction * INT64_MAX}
                               : (Number){.real = direction * (double)INFINITY};
}

/* Adds nothing if all the signal's values are on one side. */
static void add_cut(Cuts *cuts, SignalKind kind, ExprNode constant, bool strict) {
    Cut cut = {.constant = constant.constant, .strict = strict};
    NumberType type = signal_type(&(Signal){.kind = kind});
    if (type == TYPE_INTEGER && constant.type == TYPE_REAL)
        cut.constant.integer = (int64_t)(strict ? floor : ceil)(constant.constant.real);
    ExprOp op = strict ? EXPR_GREATER : EXPR_AT_LEAST;
    if (number_apply(op, type, extreme(kind, -1), cut.constant).integer ||
        !number_apply(op, type, extreme(kind, 1), cut.constant).integer)
        return;
    cut.least = kind == SIGNAL_FLOAT ? (Number){.real = (float)cut.constant.real} : cut.constant;
    if (!number_apply(op, type, cut.least, cut.constant).integer)
        cut.least = neighbour(kind, cut.least, 1);
    VEC_PUSH(*cuts, cut);
}

static int by_real(const void *a, const void *b) {
    const Cut *x = a, *y = b;
    int order = (x->least.real > y->least.real) - (x->least.real < y->least.real);
    return order ? order : x->strict - y->strict;
}

static int by_integer(const void *a, const void *b) {
    const Cut *x = a, *y = b;
    int order = (x->least.integer > y->least.integer) - (x->least.integer < y->least.integer);
    return order ? order : x->strict - y->strict;
}

static void sort_cuts(Cuts *cuts, NumberType type) {
    if (cuts->count == 0)
        return;
    qsort(cuts->items, cuts->count, sizeof(Cut), type == TYPE_REAL ? by_real : by_integer);
    size_t kept = 1;
    for (size_t i = 1; i < cuts->count; i++)
        if (number_apply(EXPR_LESS, type, cuts->items[kept - 1].least, cuts->items[i].least)
                .integer)
            cuts->items[kept++] = cuts->items[i];
    cuts->count = kept;
}

/* The one nearest to zero among those with the fewest decimals. */
static double plain_real_between(SignalKind kind, double low, double high) {
    if (low <= 0 && high >= 0)
        return 0;
    if (high < 0)
        return -plain_real_between(kind, -high, -low);
    for (int decimals = 0; decimals <= DBL_DIG; decimals++) {
        double scale = pow(10, decimals);
        for (int up = 0; up < 2; up++) {
            double number = (floor(low * scale) + up) / scale;
            number = kind == SIGNAL_FLOAT ? (float)number : number;
            if (number >= low && number <= high)
                return number;
        }
    }
    return low;
}

/* A short number of the signal's type that is at least `low` and at most `high`. */
static Number plain_number_between(SignalKind kind, Number low, Number high) {
    if (signal_type(&(Signal){.kind = kind}) == TYPE_REAL)
        return (Number){.real = plain_real_between(kind, low.real, high.real)};
    return low.integer > 0 ? low : high.integer < 0 ? high : (Number){0};
}

static void print_cut(Text *out, const Signal *signal, const char *before, const Cut *cut,
                      const char *after) {
    text_add(out, before);
    print_signal_value(out, signal, cut->constant);
    text_add(out, after);
}

/* A formula that holds just in the interval. Either cut may be NULL. */
static const char *interval_name(Arena *arena, const Signal *signal, const Cut *below,
                                 const Cut *above, bool is_point) {
    Text text = {0};
    text_add(&text, below || above ? "" : "!isnan(");
    if (below && above && !is_point)
        print_cut(&text, signal, "", below, below->strict ? " < " : " <= ");
    print_name(&text, signal->name);
    if (below && is_point)
        print_cut(&text, signal, " = ", &(Cut){.constant = below->least}, "");
    else if (above)
        print_cut(&text, signal, above->strict ? " <= " : " < ", above, "");
    else if (below)
        print_cut(&text, signal, below->strict ? " > " : " >= ", below, "");
    else
        text_add(&text, ")");
    const char *name = arena_copy(arena, text.bytes, text.length);
    text_free(&text);
    return name;
}

static void add_intervals(Spec *spec, uint32_t index, Cuts *cuts, SignalRange range) {
    Vocabulary *vocabulary = &spec->vocabulary;
    const Signal *signal = &vocabulary->signals.items[index];
    NumberType type = signal_type(signal);
    sort_cuts(cuts, type);
    uint32_t first = type == TYPE_REAL && range == SIGNALS_MAY_BE_NAN;
    uint32_t size = first + (uint32_t)cuts->count + 1;
    const char **values = arena_allocate(&spec->arena, size, sizeof *values);
    Number *samples = arena_allocate(&spec->arena, size, sizeof *samples);
    Expr *tests = arena_allocate(&spec->arena, size, sizeof *tests);
    Expr subject = signal_expr(vocabulary, index);
    if (first) {
        values[0] = interval_name(&spec->arena, signal, NULL, NULL, false) + strlen("!");
        samples[0].real = NAN;
        tests[0] = expr_binary(&vocabulary->exprs, EXPR_EQUAL, subject, subject);
    }
    for (size_t i = 0; i <= cuts->count; i++) {
        const Cut *below = i ? &cuts->items[i - 1] : NULL;
        const Cut *above = i < cuts->count ? &cuts->items[i] : NULL;
        Number low = below ? below->least : extreme(signal->kind, -1);
        Number high = above ? neighbour(signal->kind, above->least, -1) : extreme(signal->kind, 1);
        values[first + i] = interval_name(&spec->arena, signal, below, above,
                                          number_apply(EXPR_EQUAL, type, low, high).integer);
        samples[first + i] = plain_number_between(signal->kind, low, high);
        if (above)
            tests[first + i] =
                expr_binary(&vocabulary->exprs, above->strict ? EXPR_GREATER : EXPR_AT_LEAST,
                            subject, expr_constant(&vocabulary->exprs, type, above->constant));
    }
    vocabulary_add(vocabulary, (Variable){.name = signal->name,
                                          .size = size,
                                          .values = values,
                                          .classifier = NO_CLASSIFIER,
                                          .given = true,
                                          .numbers = samples,
                                          .tests = tests,
                                          .signal = index});
}

static void add_boolean(Spec *spec, Expr comparison) {
    Text name = {0};
    print_expr(&name, &spec->vocabulary, comparison);
    Expr *test = arena_allocate(&spec->arena, 1, sizeof *test);
    *test = comparison;
    vocabulary_add(&spec->vocabulary,
                   (Variable){.name = arena_copy(&spec->arena, name.bytes, name.length),
                              .size = 2,
                              .classifier = NO_CLASSIFIER,
                              .given = true,
                              .tests = test});
    text_free(&name);
}

static bool compares_signals(const Spec *spec, FormulaNode node) {
    return node.op == OP_COMPARE &&
           expr_node(&spec->vocabulary.exprs, node.expr).reads & READS_SIGNAL;
}

/* By signal. */
static Cuts *collect_cuts(const Spec *spec) {
    Cuts *cuts = allocate(spec->vocabulary.signals.count, sizeof *cuts);
    for (size_t i = 0; i < spec->formulas.nodes.count; i++) {
        FormulaNode node = spec->formulas.nodes.items[i];
        Threshold at;
        if (!compares_signals(spec, node) || !as_threshold(&spec->vocabulary.exprs, node.expr, &at))
            continue;
        SignalKind kind = spec->vocabulary.signals.items[at.signal].kind;
        if (at.constant.op != EXPR_CONSTANT)
            continue;
        if (at.op != EXPR_GREATER && at.op != EXPR_AT_MOST)
            add_cut(&cuts[at.signal], kind, at.constant, false);
        if (at.op != EXPR_LESS && at.op != EXPR_AT_LEAST)
            add_cut(&cuts[at.signal], kind, at.constant, true);
    }
    return cuts;
}

/* One expression for `a < b` and `b > a`, and for all the thresholds of a signal. */
static Expr subject_of(Vocabulary *vocabulary, Expr comparison) {
    ExprNode node = expr_node(&vocabulary->exprs, comparison);
    Threshold at;
    if (as_threshold(&vocabulary->exprs, comparison, &at))
        return signal_expr(vocabulary, at.signal);
    return node.left <= node.right
               ? comparison
               : expr_binary(&vocabulary->exprs, mirrored(node.op), node.right, node.left);
}

void spec_derive_variables(Spec *spec, SignalRange range) {
    Vocabulary *vocabulary = &spec->vocabulary;
    if (vocabulary->signals.count == 0)
        return;
    Cuts *cuts = collect_cuts(spec);
    uint32_t declared = (uint32_t)vocabulary->variables.count;
    Tuples subjects = {.width = 1}; /* of each derived variable */
    FormulaPool decided = {0};
    for (size_t i = 0; i < spec->formulas.nodes.count; i++) {
        FormulaNode node = spec->formulas.nodes.items[i];
        if (compares_signals(spec, node)) {
            Expr subject = subject_of(vocabulary, node.expr);
            ExprNode about = expr_node(&vocabulary->exprs, subject);
            node.variable = declared + tuples_intern(&subjects, &subject);
            if (node.variable == vocabulary->variables.count && about.op == EXPR_SIGNAL)
                add_intervals(spec, about.index, &cuts[about.index], range);
            else if (node.variable == vocabulary->variables.count)
                add_boolean(spec, node.expr);
        }
        formula_intern(&decided, node);
    }
    formula_pool_free(&spec->formulas);
    spec->formulas = decided;
    for (size_t i = 0; i < vocabulary->signals.count; i++)
        free(cuts[i].items);
    free(cuts);
    tuples_free(&subjects);
}
