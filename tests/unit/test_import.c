/* Plain PyTorch state_dicts as a net's parameters. */
#include "testing.h"

#include "nn/import.h"

#include <math.h>
#include <string.h>

#define MATRIX(name, ...)                              \
    {                                                  \
        name, TENSOR_F32, 2, {2, 2}, (const float[]) { \
            __VA_ARGS__                                \
        }                                              \
    }
#define BIAS(name, ...)                             \
    {                                               \
        name, TENSOR_F32, 1, {2}, (const float[]) { \
            __VA_ARGS__                             \
        }                                           \
    }

/* Into a net with two layers of 2 x 2. */
static bool import(StoredTensor *tensors, size_t count, float parameters[12], Error *error) {
    Net *net = net_new(&(ltlfc_net){"dense 2, relu", NULL}, (Shape){2, 1, 1}, 2, error);
    TensorFile file = {.tensors = {tensors, count, count}, .path = "net.safetensors"};
    bool ok = nets_import(&net, 1, &file, parameters, error);
    net_free(net);
    return ok;
}

static void equal_shapes_go_by_number_and_a_bias_may_be_absent(void **state) {
    (void)state;
    StoredTensor tensors[] = {MATRIX("body.10.weight", 7, 8, 9, 10), BIAS("body.2.bias", 5, 6),
                              MATRIX("body.2.weight", 1, 2, 3, 4)};
    float parameters[12] = {[11] = 99};
    Error error;
    assert_ok(import(tensors, COUNT_OF(tensors), parameters, &error), error);
    assert_memory_equal(parameters, ((float[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 0}),
                        sizeof parameters);
}

static void every_float_type_is_read(void **state) {
    (void)state;
    /* 1.5, -2, the least positive value, and the greatest. */
    const struct {
        TensorType type;
        const void *data;
        float least, greatest;
    } cases[] = {
        {TENSOR_F64, (double[]){1.5, -2, 0x1p-100, 0x1p100}, 0x1p-100f, 0x1p100f},
        {TENSOR_F16, (uint16_t[]){0x3e00, 0xc000, 1, 0x7bff}, 0x1p-24f, 65504},
        {TENSOR_BF16, (uint16_t[]){0x3fc0, 0xc000, 1, 0x7f7f}, 0x1p-133f, 0x1.fep127f},
        {TENSOR_F8_E5M2, (uint8_t[]){0x3e, 0xc0, 1, 0x7b}, 0x1p-16f, 57344},
        {TENSOR_F8_E4M3, (uint8_t[]){0x3c, 0xc0, 1, 0x7e}, 0x1p-9f, 448},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        StoredTensor tensors[] = {{"fc1.weight", cases[i].type, 2, {2, 2}, cases[i].data},
                                  MATRIX("fc2.weight", 0, 0, 0, 0)};
        float parameters[12], wanted[] = {1.5f, -2, cases[i].least, cases[i].greatest};
        Error error;
        assert_ok(import(tensors, 2, parameters, &error), error);
        assert_memory_equal(parameters, wanted, sizeof wanted);
    }
}

static void a_file_that_does_not_fit_is_refused_with_the_cause(void **state) {
    (void)state;
    const struct {
        StoredTensor other;
        const char *message;
    } cases[] = {
        {MATRIX("out.weight", 0, 0, 0, 0), "does not say which comes first"},
        {{"2.weight", TENSOR_F32, 2, {1, 4}, (float[4]){0}},
         "needs a weight [2, 2], but what is left in the file is 2.weight [1, 4]"},
        {{"2.weight", TENSOR_U8, 2, {2, 2}, "abcd"}, "2.weight holds whole numbers"},
        {{"2.weight", TENSOR_F16, 2, {2, 2}, (uint16_t[4]){0xfc00}}, "2.weight holds -inf"},
        {{"2.weight", TENSOR_F64, 2, {2, 2}, (double[4]){1e300}}, "2.weight holds 1e+300"},
        {MATRIX("0.bias", 0, 0, 0, 0), "0.bias should have 2 values"},
        {MATRIX("2.weight", 0, 0, 0, 0), "has no place for 1.running_mean"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        StoredTensor tensors[] = {MATRIX("0.weight", 0, 0, 0, 0), cases[i].other,
                                  BIAS("1.running_mean", 0, 0)};
        float parameters[12];
        Error error;
        assert_false(import(tensors, COUNT_OF(tensors), parameters, &error));
        if (!strstr(error.message, cases[i].message) || !strstr(error.message, "net.safetensors"))
            fail_msg("%s", error.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_shapes_go_by_number_and_a_bias_may_be_absent),
        cmocka_unit_test(every_float_type_is_read),
        cmocka_unit_test(a_file_that_does_not_fit_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
