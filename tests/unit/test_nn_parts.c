/* What surrounds a network: activations, optimisers, augmentation and the LSTM. */
#include "testing.h"

#include "base/memory.h"
#include "nn/activation.h"
#include "nn/lstm.h"
#include "nn/optimiser.h"

#include <math.h>
#include <string.h>

static void fill_normal(Random *random, float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_normal(random);
}

static double dot(const float *a, const float *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

/* Compares `gradient` with central differences of `loss` in `values`, by relative error. */
static void check_gradient(double (*loss)(void *), void *context, float *values,
                           const float *gradient, size_t count) {
    const float step = 1.0f / 64;
    double difference = 0, length = 0;
    for (size_t i = 0; i < count; i++) {
        float value = values[i];
        values[i] = value + step;
        double above = loss(context);
        values[i] = value - step;
        double wanted = (above - loss(context)) / (2 * step);
        values[i] = value;
        difference = hypot(difference, gradient[i] - wanted);
        length = hypot(length, wanted);
    }
    if (!(difference < 2e-3 * length))
        fail_msg("a gradient of length %g is off by %g", length, difference);
}

enum { ROWS = 3, WIDTH = 5, CELLS = ROWS * WIDTH };

typedef struct {
    void (*forward)(const float *, size_t, size_t, float *);
    void (*backward)(const float *, const float *, size_t, size_t, float *);
    float logits[CELLS], probs[CELLS], grad_probs[CELLS];
} Activation;

static double activation_loss(void *context) {
    Activation *a = context;
    a->forward(a->logits, ROWS, WIDTH, a->probs);
    return dot(a->probs, a->grad_probs, CELLS);
}

static void activations_match_finite_differences(void **state) {
    (void)state;
    Random random = random_seeded(1, 0);
    Activation cases[] = {{.forward = softmax_forward, .backward = softmax_backward},
                          {.forward = sigmoid_forward, .backward = sigmoid_backward}};
    for (Activation *a = cases; a < cases + COUNT_OF(cases); a++) {
        float gradient[CELLS];
        fill_normal(&random, a->logits, CELLS);
        fill_normal(&random, a->grad_probs, CELLS);
        activation_loss(a);
        a->backward(a->probs, a->grad_probs, ROWS, WIDTH, gradient);
        check_gradient(activation_loss, a, a->logits, gradient, CELLS);
    }
}

static void activations_take_huge_logits(void **state) {
    (void)state;
    float logits[] = {-1e4f, 1e4f, 1e4f}, probs[3];
    softmax_forward(logits, 1, 3, probs);
    assert_true(probs[0] == 0 && probs[1] == 0.5f && probs[2] == 0.5f);
    sigmoid_forward(logits, 1, 3, probs);
    assert_true(probs[0] == 0 && probs[1] == 1);
}

enum { INPUTS = 3, UNITS = 4, OUTPUTS = 2, STEPS = 5, LSTM_PARAMETERS = 154 };
static const Lstm LSTM = {INPUTS, UNITS, OUTPUTS};

typedef struct {
    float parameters[LSTM_PARAMETERS], inputs[STEPS * INPUTS], grad_logits[OUTPUTS];
    float *workspace;
} Sequence;

static double lstm_loss(void *context) {
    Sequence *s = context;
    float logits[OUTPUTS];
    lstm_forward(LSTM, s->parameters, s->inputs, STEPS, logits, s->workspace);
    return dot(logits, s->grad_logits, OUTPUTS);
}

static void the_lstm_matches_finite_differences(void **state) {
    (void)state;
    assert_int_equal(lstm_parameter_count(LSTM), LSTM_PARAMETERS);
    Random random = random_seeded(2, 0);
    Sequence s = {.workspace = allocate(lstm_workspace_floats(LSTM, STEPS), sizeof(float))};
    lstm_initialise(LSTM, s.parameters, &random);
    fill_normal(&random, s.inputs, COUNT_OF(s.inputs));
    fill_normal(&random, s.grad_logits, OUTPUTS);
    float gradient[LSTM_PARAMETERS] = {0}, grad_inputs[STEPS * INPUTS];
    lstm_loss(&s);
    lstm_backward(LSTM, s.parameters, s.inputs, STEPS, s.grad_logits, gradient, grad_inputs,
                  s.workspace);
    check_gradient(lstm_loss, &s, s.parameters, gradient, LSTM_PARAMETERS);
    for (size_t at = 0; at < COUNT_OF(s.inputs); at += INPUTS)
        check_gradient(lstm_loss, &s, s.inputs + at, grad_inputs + at, INPUTS);
    free(s.workspace);
}

/* With one unit, parameters 0.1, 0.2, ..., 1.8 and inputs 1, -2, 0.5; the value is PyTorch's. */
static void the_lstm_has_the_layout_of_pytorch(void **state) {
    (void)state;
    float parameters[18], inputs[] = {1, -2, 0.5f}, logit, workspace[64];
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        parameters[i] = 0.1f * (float)(i + 1);
    lstm_forward((Lstm){1, 1, 1}, parameters, inputs, 3, &logit, workspace);
    assert_float_equal(logit, 3.440021, 1e-5);
}

enum { PARAMETERS = 19, DESCENT_STEPS = 30 };

static void optimisers_follow_their_textbook_formulas(void **state) {
    (void)state;
    Error error;
    Adam adam;
    RmsProp rmsprop;
    assert_ok(adam_init(&adam, PARAMETERS, &error), error);
    adam.decay = 3;
    assert_ok(rmsprop_init(&rmsprop, PARAMETERS, 1, &error), error);
    Random random = random_seeded(3, 0);
    float gradients[DESCENT_STEPS][PARAMETERS], by_adam[PARAMETERS] = {0}, by_rms[PARAMETERS] = {0};
    for (int t = 0; t < DESCENT_STEPS; t++) {
        fill_normal(&random, gradients[t], PARAMETERS);
        gradients[t][0] *= 1e-8f; /* so that epsilon matters */
        adam_step(&adam, by_adam, gradients[t], 0.01f);
        rmsprop_step(&rmsprop, by_rms, gradients[t], 0.01f);
    }
    for (int i = 0; i < PARAMETERS; i++) {
        double first = 0, second = 0, square = 1, adam_wants = 0, rms_wants = 0;
        for (int t = 1; t <= DESCENT_STEPS; t++) {
            double g = gradients[t - 1][i];
            first = 0.9 * first + 0.1 * g;
            second = 0.999 * second + 0.001 * g * g;
            square = 0.9 * square + 0.1 * g * g;
            adam_wants *= 1 - 0.01 * 3;
            adam_wants -=
                0.01 * first / (1 - pow(0.9, t)) / (sqrt(second / (1 - pow(0.999, t))) + 1e-8);
            rms_wants -= 0.01 * g / sqrt(square + 1e-10);
        }
        assert_float_equal(by_adam[i], adam_wants, 1e-6);
        assert_float_equal(by_rms[i], rms_wants, 1e-6);
    }
    adam_free(&adam);
    rmsprop_free(&rmsprop);
}

static void idle_moments_reach_zero_without_turning_subnormal(void **state) {
    (void)state;
    Error error;
    Adam adam;
    assert_ok(adam_init(&adam, 1, &error), error);
    float parameter = 0;
    for (int t = 0; t < 1200; t++) {
        adam_step(&adam, &parameter, &(float){t == 0}, 0.01f);
        assert_int_not_equal(fpclassify(adam.first[0]), FP_SUBNORMAL);
    }
    assert_true(adam.first[0] == 0);
    adam_free(&adam);
}

static void collecting_a_gradient_clears_the_part(void **state) {
    (void)state;
    float total[PARAMETERS], part[PARAMETERS];
    for (int i = 0; i < PARAMETERS; i++)
        total[i] = part[i] = (float)i + 1;
    gradient_collect(total, part, PARAMETERS);
    for (int i = 0; i < PARAMETERS; i++)
        assert_true(total[i] == 2 * ((float)i + 1) && part[i] == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(activations_match_finite_differences),
        cmocka_unit_test(activations_take_huge_logits),
        cmocka_unit_test(the_lstm_matches_finite_differences),
        cmocka_unit_test(the_lstm_has_the_layout_of_pytorch),
        cmocka_unit_test(optimisers_follow_their_textbook_formulas),
        cmocka_unit_test(idle_moments_reach_zero_without_turning_subnormal),
        cmocka_unit_test(collecting_a_gradient_clears_the_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
