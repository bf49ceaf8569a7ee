/* Generated layers, compiled and run. */
#include "cli/process.h"
#include "cli/toolchain.h"
#include "emit/layer/layer.h"
#include "layer_checks.h"
#include "parsing.h"
#include "query_checks.h"
#include "random_spec.h"
#include "testing.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

#define STRICT "-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror"
#define MIXED \
    "oneof x, y { a, b, c }\nbool p\nrule G(x = a -> F(y = b | p))\nrule x = c U (p xor X y = a)"

typedef struct {
    void *library;
    size_t (*workspace_bytes)(size_t, size_t);
    void (*forward)(const float *, const int32_t *, size_t, size_t, float *, void *);
    void (*backward)(const float *, const int32_t *, size_t, size_t, const float *, float *,
                     void *);
    size_t (*query_bytes)(const ltlfc_query *);
    void (*answer)(const ltlfc_query *, void *);
    void (*differentiate)(const ltlfc_query *, void *);
} Layer;

static size_t workspace_bytes(const void *self, size_t batch, size_t steps) {
    return ((const Layer *)self)->workspace_bytes(batch, steps);
}

static void forward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                    size_t steps, float *log_probs, void *workspace) {
    ((const Layer *)self)->forward(probs, lengths, batch, steps, log_probs, workspace);
}

static void backward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                     size_t steps, const float *grad_log_probs, float *grad_probs,
                     void *workspace) {
    ((const Layer *)self)
        ->backward(probs, lengths, batch, steps, grad_log_probs, grad_probs, workspace);
}

static size_t query_bytes(const void *self, const ltlfc_query *query) {
    return ((const Layer *)self)->query_bytes(query);
}

static void answer(const void *self, const ltlfc_query *query, void *workspace) {
    ((const Layer *)self)->answer(query, workspace);
}

static void differentiate(const void *self, const ltlfc_query *query, void *workspace) {
    ((const Layer *)self)->differentiate(query, workspace);
}

/* The routines alone, for the runtime's sweep, compile in a fraction of the time. */
#define QUICK "-O0 -DLTLFC_SHARED_SWEEP"

/* `flags` follow this run's CFLAGS, which hold its sanitizers. */
static ltlfc_engine compile(Layer *layer, const Spec *spec, Semantics semantics, Style style,
                            const char *flags) {
    bool alone = strcmp(flags, QUICK) != 0;
    uint32_t states;
    Bundle bundle = {0};
    Text folder = {0};
    Error error;
    EmitOptions options = {"it", .semantics = semantics, .style = style, .limits = DEFAULT_LIMITS};
    assert_ok(layer_emit(spec, &options, alone ? LAYER_ALONE : LAYER_FOR_PYTHON, &bundle, &states,
                         &error),
              error);
    assert_ok(scratch_create(&folder, &error), error);
    const char *path = arena_format(&bundle.arena, "%s/it.so", folder.bytes);
    const char *given = getenv("CFLAGS");
    given = arena_format(&bundle.arena, "%s", given ? given : "");
    setenv("CFLAGS", arena_format(&bundle.arena, "%s " STRICT " %s", given, flags), 1);
    bool built = toolchain_build(&bundle, PRODUCT_LIBRARY, LINK_SHARED, path, &error);
    setenv("CFLAGS", given, 1);
    assert_ok(built, error);
    layer->library = dlopen(path, RTLD_NOW);
    assert_non_null(layer->library);
    layer->workspace_bytes = dlsym(layer->library, "it_workspace_bytes");
    layer->forward = dlsym(layer->library, "it_forward");
    layer->backward = dlsym(layer->library, "it_backward");
    layer->query_bytes = dlsym(layer->library, "it_query_bytes");
    layer->answer = dlsym(layer->library, "it_answer");
    layer->differentiate = dlsym(layer->library, "it_differentiate");
    scratch_remove(&folder);
    bundle_free(&bundle);
    if (!alone) {
        const ltlfc_automaton *(*automaton)(void) = dlsym(layer->library, "ltlfc_layer_automaton");
        return (ltlfc_engine)LTLFC_ENGINE(automaton());
    }
    return (ltlfc_engine){layer,       workspace_bytes, forward,      backward,
                          query_bytes, answer,          differentiate};
}

/* Takes over the spec. */
static void check_layer(Spec spec, Semantics semantics, Style style, const char *flags) {
    Layer layer;
    Dfa dfa;
    Error error;
    Random random = {3};
    ltlfc_engine engine = compile(&layer, &spec, semantics, style, flags);
    assert_ok(translate_spec(&spec, DEFAULT_LIMITS, &dfa, &error), error);
    bool learned = true;
    for (size_t i = 0; i < spec.vocabulary.variables.count; i++)
        learned &= !spec.vocabulary.variables.items[i].given;
    for (size_t set = 0; set < COUNT_OF(SET_NAMES); set++) {
        setenv("LTLFC_SIMD", SET_NAMES[set], 1);
        if (learned)
            check_engine(&engine, &dfa, semantics, &random);
        for (int round = 0; semantics == SEMANTICS_EXACT && round < 8; round++)
            check_questions(&engine, &dfa, &random);
    }
    dlclose(layer.library);
    dfa_free(&dfa);
    spec_free(&spec);
}

#define SCALAR "-O0 -DLTLFC_SCALAR"

static void random_specs_in_each_semantics(void **state) {
    (void)state;
    Random random = {4};
    for (uint32_t i = 0; i < 9; i++) {
        SpecShape shape = {.booleans = i % 3, .oneofs = 1, .values = 4, .rules = 1, .size = 12};
        check_layer(random_spec(&random, shape), i < 6 ? SEMANTICS_EXACT : 1 + i % 3, STYLE_DEFAULT,
                    QUICK);
    }
}

static void with_its_own_sweep_in_every_instruction_set(void **state) {
    (void)state;
    check_layer(spec_from(MIXED), SEMANTICS_EXACT, STYLE_DEFAULT, "");
    check_layer(spec_from(AGAINST_THE_ODDS), SEMANTICS_GODEL, STYLE_DEFAULT, SCALAR);
}

/* Each question but the first takes the rescaled routines, where the inputs are moderate. */
static void given_variables_shut_guards(void **state) {
    (void)state;
    check_layer(spec_from("given oneof x { a, b, c }\nbool p\ndouble speed\n"
                          "rule G(x = a -> F[1..2](x = b | p))\nrule p -> X(speed > 3)"),
                SEMANTICS_EXACT, STYLE_DEFAULT, QUICK);
    check_layer(spec_from("oneof x { 0..2 }\noneof y { 1..2 } like x\ngiven bool stop\n"
                          "rule G(x < y -> O[1..2] stop)"),
                SEMANTICS_EXACT, STYLE_DEFAULT, QUICK);
}

static void tables(void **state) {
    (void)state;
    check_layer(spec_from(MIXED), SEMANTICS_EXACT, STYLE_TABLE, QUICK);
    check_layer(spec_from(MIXED), SEMANTICS_LUKASIEWICZ, STYLE_TABLE, QUICK);
}

static void specs_without_atoms(void **state) {
    (void)state;
    check_layer(spec_from("true"), SEMANTICS_EXACT, STYLE_DEFAULT, QUICK);
    check_layer(spec_from("false"), SEMANTICS_GODEL, STYLE_DEFAULT, QUICK);
    check_layer(spec_from("X X true"), SEMANTICS_EXACT, STYLE_TABLE, SCALAR);
}

static void names_that_are_c(void **state) {
    (void)state;
    check_layer(spec_from("G(int -> F \"a*/b\") & (\"x-y\" U (x_y | \"/* ?\?/\"))"),
                SEMANTICS_EXACT, STYLE_DEFAULT, SCALAR);
}

static void long_sequences_keep_both_outcomes(void **state) {
    (void)state;
    Layer layer;
    Spec spec = spec_from(AGAINST_THE_ODDS);
    ltlfc_engine engine = compile(&layer, &spec, SEMANTICS_EXACT, STYLE_DEFAULT, QUICK);
    check_against_the_odds(&engine);
    check_long_sequences(&engine);
    dlclose(layer.library);
    spec_free(&spec);
}

/* The layer against itself, with probabilities that need not sum to 1. */
static void gradients_match_finite_differences(void **state) {
    (void)state;
    const float nudge = 0.01f;
    Layer layer;
    Random random = {5};
    Spec spec = spec_from(MIXED);
    ltlfc_engine engine = compile(&layer, &spec, SEMANTICS_EXACT, STYLE_DEFAULT, QUICK);
    size_t cells = 5 * spec.vocabulary.width;
    Pass pass = pass_new(1 + 2 * cells, 5, spec.vocabulary.width);
    for (size_t i = 0; i < pass.batch * cells; i++)
        pass.probs[i] =
            i < cells ? 0.2f + 0.3f * (float)random_uniform(&random) : pass.probs[i % cells];
    for (size_t cell = 0; cell < cells; cell++) {
        pass.probs[(1 + 2 * cell) * cells + cell] += nudge;
        pass.probs[(2 + 2 * cell) * cells + cell] -= nudge;
    }
    pass.grad_log_probs[1] = 1;
    pass_run(&engine, &pass);
    for (size_t cell = 0; cell < cells; cell++) {
        double slope = (pass.log_probs[4 * cell + 3] - pass.log_probs[4 * cell + 5]) / (2 * nudge);
        assert_close(pass.grad_probs[cell], slope, 2e-3 * fabs(slope) + 3e-5);
    }
    pass_free(&pass);
    dlclose(layer.library);
    spec_free(&spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_specs_in_each_semantics),
        cmocka_unit_test(with_its_own_sweep_in_every_instruction_set),
        cmocka_unit_test(given_variables_shut_guards),
        cmocka_unit_test(tables),
        cmocka_unit_test(specs_without_atoms),
        cmocka_unit_test(names_that_are_c),
        cmocka_unit_test(long_sequences_keep_both_outcomes),
        cmocka_unit_test(gradients_match_finite_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
