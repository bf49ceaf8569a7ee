/* Networks against plain loops and finite differences. */
#include "testing.h"

#include "base/memory.h"
#include "nn/export.h"
#include "nn/net.h"
#include "nn/plan.h"
#include "plain_net.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

extern const Backend generic_backend;

/* On every instruction set that this processor has, and on sixteen emulated lanes. */
static void check_trial(const char *description, Shape input, uint32_t outputs, Trial trial) {
    for (int set = -1; set <= simd_best(); set++) {
        const Backend *backend = set < 0 ? &generic_backend : SIMD_FOR(set, &nn_backend);
        Error error;
        Net *net = net_new_on(backend, &(ltlfc_net){description, NULL}, input, outputs, &error);
        assert_ok(net, error);
        NetErrors errors = compare_with_plain_net(net, trial, 1);
        net_free(net);
        if (!(errors.logits < 1e-5 && errors.gradient < 1e-4))
            fail_msg("%s on set %d: logits off by %g, gradient by %g", description, set,
                     errors.logits, errors.gradient);
    }
}

static void check_net(const char *description, Shape input, uint32_t outputs, size_t count,
                      size_t expected) {
    check_trial(description, input, outputs, (Trial){count, expected, false});
}

static void check_floats(const char *description, Shape input, size_t count) {
    check_trial(description, input, 3, (Trial){count, count, true});
}

static void the_named_nets_agree_with_plain_loops(void **state) {
    (void)state;
    check_net("paper", (Shape){1, 28, 28}, 2, 9, 9);
    check_net("small", (Shape){3, 15, 18}, 10, 3, 64);
    check_net("lenet", (Shape){1, 16, 16}, 2, 1, 1);
    check_net("lenet5", (Shape){1, 16, 16}, 2, 1, 1);
    check_net("spotter", (Shape){3, 15, 17}, 2, 1, 1);
    check_floats("signal", (Shape){6, 1, 45}, 2);
    check_floats("vector", (Shape){21, 1, 1}, 5);
    check_floats("linear", (Shape){2, 1, 1}, 40);
}

static void signal_layers_agree_with_plain_loops(void **state) {
    (void)state;
    check_floats("conv1d 4x5 stride 3 pad 2, relu, pool1d 2, global max", (Shape){2, 1, 19}, 35);
    check_floats("conv1d 20x2, pool1d 3 stride 1, global mean, relu", (Shape){1, 1, 30}, 18);
    check_floats("signal", (Shape){3, 1, 4}, 2);
    check_floats("conv 2x2x3 pad 1, global mean, dense 4", (Shape){5, 3, 4}, 18);
}

static void activations_and_dropout_agree_with_plain_loops(void **state) {
    (void)state;
    check_floats("dense 9, elu, dense 5, tanh, dense 4, sigmoid", (Shape){2, 1, 1}, 64);
    check_floats("dropout 0.25, conv 2x2x3, dropout 0.5, dense 6, relu", (Shape){1, 4, 5}, 37);
    check_net("tanh, pool 2, dense 3, dropout 0.1", (Shape){1, 9, 9}, 2, 37, 1);
}

/* Channels, taps and places in every combination that selects a tile. */
static void every_tile_agrees_with_plain_loops(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 7 * 7; i++) {
        char description[32];
        uint32_t channels = 1 + i % 7, places = 1 + i / 7, taps = 1 + (channels + places) % 5;
        snprintf(description, sizeof description, "conv1d %ux%u", taps, channels);
        check_floats(description, (Shape){1, 1, places + taps - 1}, 2);
    }
}

static void dropout_clears_its_share_only_in_training(void **state) {
    (void)state;
    enum { SIZE = 4000 };
    static float ones[SIZE + 1];
    for (size_t i = 0; i < SIZE; i++)
        ones[i] = 1;
    Error error;
    Net *net = net_new(&(ltlfc_net){"dropout 0.2", NULL}, (Shape){SIZE, 1, 1}, 1, &error);
    NetWorkspace *workspace = net_workspace_new(net, 2, &error);
    NetBatch batch = {(const void *[]){ones, ones}, 2, .format.floats = true};
    float plain[2], first[2], again[2], swapped[2], other[2];
    net_run(workspace, ones, batch, plain);
    batch.training = true;
    net_run(workspace, ones, batch, first);
    net_run(workspace, ones, batch, again);
    batch.numbers = (uint32_t[]){1, 0};
    net_run(workspace, ones, batch, swapped);
    batch.seed++;
    net_run(workspace, ones, batch, other);
    assert_true(plain[0] == SIZE && plain[1] == SIZE);
    assert_true(fabsf(first[0] - SIZE) < 100 && fabsf(first[1] - SIZE) < 100);
    assert_true(first[0] == again[0] && first[0] != first[1] && swapped[0] != other[0]);
    assert_true(swapped[0] == first[1] && swapped[1] == first[0]);
    net_workspace_free(workspace);
    net_free(net);
}

static void the_default_net_suits_the_shape(void **state) {
    (void)state;
    static const struct {
        Shape input;
        const char *start;
    } cases[] = {{{3, 28, 28}, "conv 5x5x8"}, {{6, 1, 128}, "conv1d"}, {{384, 1, 1}, "dense"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        Net *net = net_new(&(ltlfc_net){0}, cases[i].input, 2, &error);
        assert_ok(net, error);
        assert_memory_equal(net_description(net), cases[i].start, strlen(cases[i].start));
        net_free(net);
    }
}

static void convolutions_agree_with_plain_loops(void **state) {
    (void)state;
    check_net("conv 1x1x2", (Shape){3, 2, 2}, 3, 5, 5);
    /* More positions, and more channels, than one band holds. */
    check_net("conv 3x3x2, conv 2x2x3 stride 3", (Shape){1, 20, 19}, 2, 2, 2);
    check_net("conv 2x2x2, conv 2x2x270", (Shape){1, 4, 4}, 2, 2, 2);
    check_net("conv 3x3x4 pad 1, relu, conv 3x3x2 stride 2 pad 2", (Shape){3, 5, 7}, 2, 9, 9);
}

static void pools_agree_with_plain_loops(void **state) {
    (void)state;
    check_net("conv 3x3x3, relu, pool 2", (Shape){1, 9, 11}, 2, 9, 9);
    check_net("conv 2x2x2, pool 3 stride 2, relu", (Shape){1, 9, 11}, 2, 4, 4);
    check_net("pool 2, conv 2x2x3", (Shape){3, 8, 8}, 2, 4, 4);
    /* A border makes windows of equal values, of which only one may take the gradient. */
    check_net("conv 1x1x2 pad 2, pool 2", (Shape){1, 4, 4}, 2, 4, 4);
}

static void dense_layers_agree_with_plain_loops(void **state) {
    (void)state;
    check_net("dense 7, relu, dense 5", (Shape){1, 6, 7}, 3, 11, 11);
    check_net("dense 40, relu, dense 5, relu", (Shape){3, 4, 4}, 3, 11, 11);
    check_net("conv 3x3x2, relu, pool 2, dense 33, relu", (Shape){1, 8, 8}, 2, 11, 11);
    check_net("conv 3x3x2", (Shape){1, 4, 4}, 50, 11, 11);
}

static void a_pass_may_outgrow_its_workspace(void **state) {
    (void)state;
    check_net("conv 3x3x2, relu", (Shape){1, 6, 6}, 2, 37, 10);
    check_net("conv 3x3x2, relu, dense 32, relu", (Shape){1, 6, 6}, 2, 17, 0);
    /* More groups than the head takes at once. */
    check_floats("conv1d 2x2, dense 3", (Shape){1, 1, 3}, 410);
}

static void small_images_get_a_border(void **state) {
    (void)state;
    check_net("paper", (Shape){1, 8, 21}, 2, 3, 3);
    check_net("pool 2, conv 3x3x4", (Shape){3, 1, 1}, 2, 3, 3);
}

static void tensors_are_named_and_shaped_as_in_pytorch(void **state) {
    (void)state;
    Error error;
    Net *net = net_new(&(ltlfc_net){"lenet", NULL}, (Shape){1, 28, 28}, 10, &error);
    assert_ok(net, error);
    size_t count, offset = 0;
    const Tensor *tensors = net_tensors(net, &count);
    Text list = {0};
    for (size_t i = 0; i < count; offset += tensors[i++].count) {
        assert_int_equal(tensors[i].offset, offset);
        text_format(&list, "%s", tensors[i].name);
        for (uint32_t j = 0; j < tensors[i].rank; j++)
            text_format(&list, " %u", tensors[i].shape[j]);
        text_add(&list, "; ");
    }
    assert_string_equal(text_string(&list),
                        "0.weight 32 1 5 5; 0.bias 32; 3.weight 64 32 5 5; 3.bias 64; "
                        "7.weight 128 1024; 7.bias 128; 9.weight 10 128; 9.bias 10; ");
    assert_int_equal(net_parameter_count(net), offset);
    text_free(&list);
    net_free(net);
}

static void an_export_needs_a_c_name_and_finite_parameters(void **state) {
    (void)state;
    Error error;
    Net *net = net_new(&(ltlfc_net){"pool 1", NULL}, (Shape){1, 1, 1}, 1, &error);
    assert_ok(net, error);
    ltlfc_classifier classifier = {false, 1, (const char *[]){"a"}};
    ExportedClassifier model = {"my-eye", net, (float[]){1, NAN}, .classifier = &classifier};
    Text unused = {0};
    assert_false(export_classifier(&model, &unused, &unused, &error));
    assert_non_null(strstr(error.message, "'my-eye' cannot be a name in C"));
    model.name = "my_eye";
    assert_false(export_classifier(&model, &unused, &unused, &error));
    assert_non_null(strstr(error.message, "not a finite number"));
    net_free(net);
}

static void layer_lists_have_one_standard_spelling(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Paper", "conv 7x7x3 stride 2, relu, conv 7x7x6 stride 2, relu"},
        {"CONV3X3X4 padding 1 stride 1,ReLU,\r\n maxpool,dense 9,",
         "conv 3x3x4 pad 1, relu, pool 2, dense 9"},
        {"pool 3x3 stride 1, relu", "pool 3 stride 1, relu"},
        {"Conv1D 9x4 stride 2, MaxPool1d, ELU, global average, dropout .25",
         "conv1d 9x4 stride 2, pool1d 2, elu, global mean, dropout 0.25"},
        {"conv1x1x2", "conv 1x1x2"},
        {"Linear", "linear"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        Layers layers;
        Error error;
        Text text = {0};
        assert_ok(layers_parse(cases[i / 2][i % 2], &layers, &error), error);
        layers_describe(&text, &layers);
        assert_string_equal(text_string(&text), cases[i / 2][1]);
        text_free(&text);
    }
}

static void bad_nets_are_refused_with_the_cause(void **state) {
    (void)state;
    static const struct {
        const char *description;
        Status status;
        const char *message;
    } cases[] = {
        {"", STATUS_INPUT, "expected paper, small, lenet"},
        {"resnet", STATUS_INPUT, "layer 1 of the net, 'resnet': expected paper"},
        {"pool, conv 5x5", STATUS_INPUT, "layer 2 of the net, 'conv 5x5': expected height x"},
        {"conv 5x3x8", STATUS_INPUT, "must be square"},
        {"conv 5x5x8 stride 0", STATUS_INPUT, "the stride must be at least 1"},
        {"conv 5x5x8 relu", STATUS_INPUT, "expected a comma before 'relu'"},
        {"relu", STATUS_INPUT, "relu must follow"},
        {"dense", STATUS_INPUT, "expected the number of units"},
        {"dense 8, pool", STATUS_INPUT, "cannot follow a dense layer"},
        {"global max, conv 1x1x2", STATUS_INPUT, "cannot follow a global max layer"},
        {"conv1d 9", STATUS_INPUT, "length x channels"},
        {"conv1d 9x4", STATUS_INPUT, "is for signals, but its input is an image of 200 x 200"},
        {"dropout 20", STATUS_INPUT, "a rate from 0 to 0.99"},
        {"dropout nan", STATUS_INPUT, "a rate from 0 to 0.99"},
        {"conv 5x5x99999999999999999999999", STATUS_LIMIT, "limit of 1024"},
        {"conv 1x1x1024", STATUS_LIMIT, "values for each input"},
        {"dense 16384", STATUS_LIMIT, "parameters"},
        {"pool 15, pool 15, pool 15, pool 15, pool 15, pool 15, pool 15, pool 15, pool 15",
         STATUS_LIMIT, "values for each input"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_null(
            net_new(&(ltlfc_net){cases[i].description, NULL}, (Shape){3, 200, 200}, 2, &error));
        if (error.status != cases[i].status || !strstr(error.message, cases[i].message))
            fail_msg("%s: %s", cases[i].description, error.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_named_nets_agree_with_plain_loops),
        cmocka_unit_test(signal_layers_agree_with_plain_loops),
        cmocka_unit_test(activations_and_dropout_agree_with_plain_loops),
        cmocka_unit_test(every_tile_agrees_with_plain_loops),
        cmocka_unit_test(dropout_clears_its_share_only_in_training),
        cmocka_unit_test(the_default_net_suits_the_shape),
        cmocka_unit_test(convolutions_agree_with_plain_loops),
        cmocka_unit_test(pools_agree_with_plain_loops),
        cmocka_unit_test(dense_layers_agree_with_plain_loops),
        cmocka_unit_test(a_pass_may_outgrow_its_workspace),
        cmocka_unit_test(small_images_get_a_border),
        cmocka_unit_test(tensors_are_named_and_shaped_as_in_pytorch),
        cmocka_unit_test(an_export_needs_a_c_name_and_finite_parameters),
        cmocka_unit_test(layer_lists_have_one_standard_spelling),
        cmocka_unit_test(bad_nets_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
