/* The vector layer. Its shuffles are tested, at every width, by the networks that use them. */
#include "testing.h"

#include "simd/functions.h"
#include "simd/subnormals.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void the_environment_can_only_lower_the_instruction_set(void **state) {
    (void)state;
    unsetenv("LTLFC_SIMD");
    const int best = simd_best();
    const char *const names[] = {"baseline", "avx2", "avx512"};
    for (int set = SIMD_BASELINE; set <= SIMD_AVX512; set++) {
        setenv("LTLFC_SIMD", names[set], 1);
        assert_int_equal(simd_best(), set < best ? set : best);
    }
    unsetenv("LTLFC_SIMD");
}

static void functions_agree_with_the_c_library(void **state) {
    (void)state;
    for (int i = -2900; i <= 2900; i += 7) {
        const float x = (float)i / 100;
        assert_true(fabs(exponential(splat(x))[0] / exp(x) - 1) < 2e-6);
        assert_true(fabs(logistic(splat(x))[1] - 1 / (1 + exp(-x))) < 2e-7);
        assert_true(fabs(hyperbolic_tangent(splat(x))[2] - tanh(x)) < 3e-7);
    }
    assert_true(logistic(splat(INFINITY))[0] == 1 && hyperbolic_tangent(splat(-1e9f))[0] == -1);
    assert_true(isnan(exponential(splat(NAN))[0]));
}

static void flushing_to_zero_can_be_undone(void **state) {
    (void)state;
    volatile float least = FLT_MIN, half;
    const bool before = flush_to_zero(true);
    half = least / 2;
    assert_true(flush_to_zero(before));
#ifdef __x86_64__
    assert_true(half == 0);
#endif
    half = least / 2;
    assert_true(half > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_environment_can_only_lower_the_instruction_set),
        cmocka_unit_test(functions_agree_with_the_c_library),
        cmocka_unit_test(flushing_to_zero_can_be_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
