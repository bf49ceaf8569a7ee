/* Terms and comparisons: their results, their C, and the variables and cases that they become. */
#include "cli/process.h"
#include "cli/toolchain.h"
#include "emit/expr_c.h"
#include "logic/cases.h"

#include "logic/derive.h"
#include "logic/evaluate.h"
#include "parsing.h"
#include "random_timed.h"
#include "testing.h"

#include <dlfcn.h>
#include <float.h>

static bool holds(const char *declarations, const char *formula, const char *steps) {
    Text text = {0};
    text_format(&text, "%s rule %s", declarations, formula);
    Spec spec = spec_from(text.bytes);
    Trace trace = trace_from(&spec, steps);
    bool result = spec_holds(&spec, &trace);
    trace_free(&trace);
    spec_free(&spec);
    text_free(&text);
    return result;
}

static void each_case_has_its_documented_result(void **state) {
    (void)state;
    static const char *const TRUTHS[] = {
        "i / 2 = -3 & i % 2 = -1 & i / 2.0 = -3.5 & 7.5 % 2 = 1.5 + z",
        "1 + 2 * i = -13 & 10 - i - 7 = 10 & -i * 2 = 14",
        "big + 1 = 2147483648 & big * big > 4e18 & -(-big - 1) > big",
        "isnan(i / z) & isnan(i % z) & isnan(1.5 / z) & isnan(sqrt(i)) & isnan(big * big * 4)",
        "!(d < 1) & !(d >= 1) & !(d = d) & !(d != 1) & !(i / z != 1)",
        "isnan(max(d, 1)) & isnan(min(1, d)) & isnan(max(i / z, 1)) & isnan(0 * (i / z))",
        "1e308 * big > 1e308 & !isnan(1e308 * big)",
        "f = 0.1 & f <= 0.1 & f + 0 > 0.1",
        "prev(i, 4) = 4 & X(prev(i, 4) = -7 & prev(prev(i, 5), 4) = 5 & isnan(prev(d, 0)))",
        "i in { 1, -9..-7 } & !(i in { -6..0 }) & -8 < i <= -7 & !(-9 < i < -7)",
        "t = 2s & X(t = 2000 & t - prev(t, 0) < 1ms)"};
    for (size_t i = 0; i < COUNT_OF(TRUTHS); i++)
        if (!holds("int i, z, big double d float f time t in ms", TRUTHS[i],
                   "i=-7,z=0,big=2147483647,d=nan,f=0.1,t=2000;i=1,z=0,big=0,d=0,f=0,t=5"))
            fail_msg("false: %s", TRUTHS[i]);
}

static const int64_t INTEGERS[] = {
    0, 1, -1, 7, -3, INT32_MAX, INT32_MIN, 3037000500, INT64_MAX, -INT64_MAX, NO_INTEGER};
static const double REALS[] = {0,       -0.0,         1,        -2.5,      0.1, 1e17,
                               DBL_MAX, DBL_TRUE_MIN, INFINITY, -INFINITY, NAN};

enum { INPUTS = 6 }; /* two each of int32_t, int64_t and double */

static Number random_input(Random *random, uint32_t index) {
    if (index >= 4)
        return (Number){.real = REALS[random_below(random, COUNT_OF(REALS))]};
    return (Number){.integer = INTEGERS[random_below(random, index < 2 ? 7 : COUNT_OF(INTEGERS))]};
}

static Expr random_operand(Random *random, const ExprPool *pool, uint32_t most) {
    for (;;) {
        Expr expr =
            random_below(random, random_below(random, 2) ? most : (uint32_t)pool->nodes.count);
        if (expr_node(pool, expr).type != TYPE_TRUTH && expr_node(pool, expr).depth < 3)
            return expr;
    }
}

static void grow(Random *random, ExprPool *pool, size_t count) {
    uint32_t leaves = (uint32_t)pool->nodes.count;
    while (pool->nodes.count < count) {
        ExprOp op = EXPR_NEGATE + random_below(random, EXPR_UNEQUAL - EXPR_NEGATE + 1);
        Expr left = random_operand(random, pool, leaves),
             right = random_operand(random, pool, leaves);
        (void)(expr_arity(op) == 1 ? expr_unary(pool, op, left)
                                   : expr_binary(pool, op, left, right));
    }
}

static const char *member_for(NumberType type) {
    return type == TYPE_REAL ? "real" : "integer";
}

static void print_input(Text *out, Expr expr, void *pool) {
    ExprNode node = expr_node(pool, expr);
    text_format(out, node.op == EXPR_PREV ? "before[%u].%s" : "in[%u].%s",
                node.op == EXPR_PREV ? node.left : node.index, member_for(node.type));
}

static void print_program(Text *out, ExprPool *pool) {
    ExprPrinter printer = {pool, "it", print_input, pool, .first = "!before"};
    Text body = {0};
    for (Expr expr = 0; expr < pool->nodes.count; expr++) {
        text_format(&body, "out[%u].%s = ", expr, member_for(expr_node(pool, expr).type));
        expr_print_c(&body, &printer, expr);
        text_add(&body, ";\n");
    }
    expr_print_c_helpers(out, &printer);
    text_format(out,
                "typedef union { int64_t integer; double real; } N;\n"
                "void f(const N *in, const N *before, N *out) {\n%s}\n",
                body.bytes);
    text_free(&body);
}

static void assert_same_values(const ExprPool *pool, const Number *found, const Number *expected) {
    for (Expr expr = 0; expr < pool->nodes.count; expr++) {
        ExprNode node = expr_node(pool, expr);
        if (node.type != TYPE_REAL       ? found[expr].integer != expected[expr].integer
            : isnan(expected[expr].real) ? !isnan(found[expr].real)
                                         : found[expr].real != expected[expr].real)
            fail_msg("expression %u, a '%s', differs", expr, expr_spelling(node.op));
    }
}

static void printed_c_agrees_with_the_evaluator(void **state) {
    (void)state;
    Random random = random_seeded(1, 0);
    ExprPool pool = {0};
    for (uint32_t i = 0; i < INPUTS; i++)
        expr_input(&pool, EXPR_SIGNAL, i, i < 4 ? TYPE_INTEGER : TYPE_REAL,
                   i < 2 ? INT32_BITS : ANY_BITS);
    grow(&random, &pool, 150);
    for (size_t i = 0; i < COUNT_OF(INTEGERS); i++) {
        expr_integer(&pool, INTEGERS[i]);
        expr_real(&pool, REALS[i]);
    }
    grow(&random, &pool, 500);

    Bundle bundle = {0};
    Text folder = {0};
    Error error;
    print_program(bundle_add(&bundle, "terms.c"), &pool);
    assert_ok(scratch_create(&folder, &error), error);
    const char *path = arena_format(&bundle.arena, "%s/terms.so", folder.bytes);
    assert_ok(toolchain_build(&bundle, PRODUCT_LIBRARY, LINK_SHARED, path, &error), error);
    void *library = dlopen(path, RTLD_NOW);
    assert_non_null(library);
    void (*f)(const Number *, const Number *, Number *) = dlsym(library, "f");
    size_t count = pool.nodes.count;
    Number *values = arena_allocate(&bundle.arena, 3 * count, sizeof *values), inputs[INPUTS];
    for (size_t step = 0; step < 2000; step++) {
        for (uint32_t i = 0; i < INPUTS; i++)
            inputs[i] = random_input(&random, i);
        Number *now = values + step % 2 * count,
               *before = step % 50 ? values + (step + 1) % 2 * count : NULL;
        exprs_evaluate(&pool, (ExprInputs){.signals = inputs}, before, now);
        f(inputs, before, values + 2 * count);
        assert_same_values(&pool, values + 2 * count, now);
    }
    dlclose(library);
    scratch_remove(&folder);
    bundle_free(&bundle);
    expr_pool_free(&pool);
}

/* Whether the formula holds just where the expression does, by signals and by variables alone. */
static void assert_stands_for(const Spec *spec, Formula formula, Expr comparison, Trace trace) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    bool *steps = allocate(trace.length, sizeof *steps);
    formula_holds_at_steps(spec, formula, &(Trace){.length = trace.length, .values = trace.values},
                           steps);
    Deriver deriver = deriver_new(vocabulary);
    for (size_t t = 0; t < trace.length; t++) {
        deriver_step(&deriver, &trace.signals[t * vocabulary->signals.count],
                     &trace.values[t * vocabulary->variables.count]);
        assert_int_equal(steps[t], deriver.values[comparison].integer);
    }
    deriver_free(&deriver);
    free(steps);
}

static void cases_and_intervals_decide_as_the_comparison_does(void **state) {
    (void)state;
    Random random = random_seeded(2, 0);
    for (int round = 0; round < 100; round++) {
        Spec spec = spec_from(
            "oneof m { -1..2 } oneof n { 0, 3 } int i double d float f "
            "let a = m let b = n let c = i let e = d let g = f let h = 2 let k = 0.1 true");
        ExprPool *pool = &spec.vocabulary.exprs;
        grow(&random, pool, 60);
        size_t count = pool->nodes.count;
        Formula *formulas = arena_allocate(&spec.arena, count, sizeof *formulas);
        for (Expr expr = 0; expr < count; expr++)
            if (expr_node(pool, expr).type == TYPE_TRUTH)
                assert_true(formula_of_comparison(&spec, expr, &formulas[expr]));
        spec_derive_variables(&spec, SIGNALS_MAY_BE_NAN);
        Trace trace = random_timed_trace(&random, &spec.vocabulary, 20);
        for (Expr expr = 0; expr < count; expr++)
            if (expr_node(pool, expr).type == TYPE_TRUTH)
                assert_stands_for(&spec, formulas[expr], expr, trace);
        trace_free(&trace);
        spec_free(&spec);
    }
}

static void assert_intervals(const char *text, const char *expected) {
    Spec spec = spec_from(text);
    Text names = {0};
    assert_int_equal(spec.vocabulary.variables.count, 1);
    for (uint32_t value = 0; value < spec.vocabulary.variables.items[0].size; value++)
        text_format(&names, "%s%s", value ? ", " : "",
                    spec.vocabulary.variables.items[0].values[value]);
    assert_string_equal(names.bytes, expected);
    text_free(&names);
    spec_free(&spec);
}

static void thresholds_make_one_variable_with_no_empty_interval(void **state) {
    (void)state;
    assert_intervals("double x  x > 120 | 100 < x | x = 0.0 - 3",
                     "isnan(x), x < -3, x = -3, -3 < x <= 100, 100 < x <= 120, x > 120");
    assert_intervals("int n  n > 4 | n >= 5 | n > 4.5 | n < 6 | n < 1e12", "n < 5, n = 5, n >= 6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_has_its_documented_result),
        cmocka_unit_test(printed_c_agrees_with_the_evaluator),
        cmocka_unit_test(cases_and_intervals_decide_as_the_comparison_does),
        cmocka_unit_test(thresholds_make_one_variable_with_no_empty_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
