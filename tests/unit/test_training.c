#include "data/draw.h"
#include "parsing.h"
#include "testing.h"
#include "train/step.h"
#include "train/terms.h"
#include "train/training.h"
#include "trainer_spec.h"

#include <math.h>
#include <string.h>

static const char RESPONSE[] = "oneof x { a, b }\nrule G(a -> F b)";
/* Two streams that share a classifier, and Booleans on both sides of them. */
static const char MIXED[] = "bool p\noneof x, y { a, b, c }\nbool q\n"
                            "rule G(x = a & p -> F(y = b | q))";

/* Leaves the run for the caller to adjust and begin. */
static void prepare(Training *training, const TrainerSpec *made, DrawOptions options) {
    *training = (Training){.spec = &made->spec, .compute.threads = 1};
    recipe_option_table(&training->recipe);
    Error error;
    assert_ok(draw_sets(&made->spec, &options, 1, &training->train, NULL, &training->test, &error),
              error);
}

static void run_until(Training *training, uint64_t epochs) {
    Error error;
    if (!training->learner)
        assert_ok(training_begin(training, &error), error);
    while (training->epochs_done < epochs)
        assert_ok(training_run_epoch(training, NULL, NULL, &error), error);
}

static void a_short_run_learns_the_symbols(void **state) {
    (void)state;
    TrainerSpec *made = trainer_spec_new(spec_from(RESPONSE), "paper");
    for (int recipe = RECIPE_ROBUST; recipe <= RECIPE_PAPER; recipe++) {
        Training training;
        prepare(&training, made, (DrawOptions){.sequences = 600, .test_sequences = 200});
        training.recipe.name = recipe;
        training.recipe.epochs = 5;
        training.recipe.batch = 16;
        run_until(&training, 5);
        assert_true(training.history[4].loss < training.history[0].loss / 2);
        assert_true(training.history[4].test.sequences > 0.97);
        assert_true(training.history[4].test.images > 0.97);
        training_free(&training);
    }
    trainer_spec_free(made);
}

/* The balance term as it is defined, from the predictions on every frame. */
static double divergence(Training *training) {
    const ltlfc_spec *spec = training->spec;
    const Dataset *data = &training->train;
    Predictions predictions;
    Error error;
    assert_ok(predict(&training->model, &training->compute, data, NULL, &predictions, &error),
              error);
    double total = 0;
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        for (uint32_t k = 0; k < spec->classifiers[c].symbol_count; k++) {
            double sum = 0, count = 0;
            for (size_t frame = 0; frame < data->frames.count; frame++) {
                if (spec->streams[frame % spec->stream_count].classifier == c) {
                    sum += predicted_symbols(&predictions, c, data->frames.items[frame])[k];
                    count++;
                }
            }
            double mean = sum / count;
            total += mean * log(mean);
            total += spec->classifiers[c].exclusive ? 0 : (1 - mean) * log(1 - mean);
        }
    }
    predictions_free(&predictions);
    return total;
}

typedef struct {
    Training training;
    Stepper *stepper;
    Batch batch;
    Objective objective;
} Probe;

static double loss_at(Probe *probe, float *gradient) {
    Outcome outcome = stepper_run(probe->stepper, probe->training.model.parameters, probe->batch,
                                  probe->objective, gradient);
    return outcome.loss / (double)probe->batch.sequence_count + outcome.label_loss +
           probe->objective.balance * divergence(&probe->training);
}

/* The slope along the gradient of each classifier, and of the LSTM, must be its size. */
static void check_gradient(Probe *probe) {
    Model *model = &probe->training.model;
    size_t count = model->parameter_count, parts = model->spec->classifier_count;
    float *gradient = allocate(3 * count, sizeof(float)), *unused = gradient + count;
    float *start = memcpy(unused + count, model->parameters, count * sizeof(float));
    loss_at(probe, gradient);
    for (size_t part = 0; part < parts + (model->head == HEAD_LSTM); part++) {
        size_t first = model->offsets[part], end = part < parts ? model->offsets[part + 1] : count;
        double norm = 0, losses[2], reach = 0.003;
        for (size_t i = first; i < end; i++)
            norm = hypot(norm, gradient[i]);
        for (int side = 0; side < 2; side++) {
            for (size_t i = first; i < end; i++)
                model->parameters[i] =
                    start[i] + (float)((side ? reach : -reach) * gradient[i] / norm);
            losses[side] = loss_at(probe, unused);
        }
        memcpy(model->parameters, start, count * sizeof(float));
        double slope = (losses[1] - losses[0]) / (2 * reach);
        if (!(fabs(slope - norm) < 0.02 * norm))
            fail_msg("part %zu: the gradient has size %g, but the slope is %g", part, norm, slope);
    }
    free(gradient);
}

static void a_step_follows_the_gradient_of_its_loss(void **state) {
    (void)state;
    enum { COUNT = 40 };
    TrainerSpec *made = trainer_spec_new(spec_from(MIXED), "paper");
    const struct {
        HeadKind head;
        uint32_t threads;
        Objective objective;
        uint32_t labels;
    } cases[] = {
        {HEAD_AUTOMATON, 1, {0}, 0},
        {HEAD_AUTOMATON, 2, {.linear = true}, 0},
        {HEAD_AUTOMATON, 3, {.balance = 4}, 5},
        {HEAD_LSTM, 2, {0}, 5},
    };
    uint32_t order[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        order[i] = i;
    Probe probe;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Training *training = &probe.training;
        prepare(training, made,
                (DrawOptions){.sequences = COUNT, .test_sequences = 1, .labelled = 1});
        training->head = cases[i].head;
        training->compute.threads = cases[i].threads;
        run_until(training, 0);
        probe.batch = (Batch){order, COUNT, training->train.given.items, cases[i].labels, 0};
        probe.objective = cases[i].objective;
        Error error;
        probe.stepper = stepper_new(&training->model, &training->train, &training->compute,
                                    probe.batch, false, &error);
        assert_ok(probe.stepper, error);
        check_gradient(&probe);
        stepper_free(probe.stepper);
        training_free(training);
    }
    trainer_spec_free(made);
}

static void a_restored_run_ends_with_the_same_bits(void **state) {
    (void)state;
    enum { EPOCHS = 10 };
    TrainerSpec *made = trainer_spec_new(spec_from(RESPONSE), "paper");
    for (uint64_t stop = 1; stop < EPOCHS; stop += 4) {
        Training runs[2];
        for (int i = 0; i < 2; i++) {
            prepare(&runs[i], made,
                    (DrawOptions){.sequences = 50, .test_sequences = 1, .labelled = 20});
            runs[i].recipe.epochs = runs[i].test_every = EPOCHS;
            runs[i].recipe.batch = 16;
            runs[i].recipe.restarts = 3;
            runs[i].compute.threads = 2;
            run_until(&runs[i], i == 0 ? stop : 0);
        }
        State from = training_state(&runs[0]), to = training_state(&runs[1]);
        for (size_t i = 0; i < from.count; i++)
            memcpy(to.items[i].values, from.items[i].values,
                   from.items[i].count * (from.items[i].type == STATE_F32 ? 4 : 8));
        for (int i = 0; i < 2; i++)
            run_until(&runs[i], EPOCHS);
        assert_memory_equal(runs[0].model.parameters, runs[1].model.parameters,
                            runs[0].model.parameter_count * sizeof(float));
        free(from.items);
        free(to.items);
        training_free(&runs[0]);
        training_free(&runs[1]);
    }
    trainer_spec_free(made);
}

static void self_training_follows_clear_readings_only(void **state) {
    (void)state;
    const float probs[] = {0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f}, mean[] = {0.9f, 0.1f};
    const float clean[] = {0.99f, 0.01f, 0.9f, 0.1f, 0.6f, 0.4f};
    const struct {
        bool exclusive;
        float alignment, expected[6];
    } cases[] = {
        {true, 0, {-1, 1, -1, 1, 0, 0}},
        {true, 1, {-1, 1, 0, 0, 1, -1}}, /* against the mean, the last is clearly the rare one */
        {false, 0, {-1, 1, -1, 1, 0, 0}},
        {false, 1, {-1, 1, 0, 0, 1, -1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ltlfc_classifier classifier = {.exclusive = cases[i].exclusive, .symbol_count = 2};
        float gradient[6] = {0};
        add_self_training(&classifier, clean, mean, cases[i].alignment, probs, 2, 3, gradient);
        assert_memory_equal(gradient, cases[i].expected, sizeof gradient);
    }
}

static void images_are_scored_as_declared_and_up_to_maps(void **state) {
    (void)state;
    /* Three exclusive symbols, of which the map merges the last two; then two Booleans, of which it
     * reads the first from the second, negated, and leaves the second free. */
    const ltlfc_classifier classifiers[] = {{true, 3, NULL}, {false, 2, NULL}};
    const ltlfc_renaming map[] = {
        {0, LTLFC_KEPT}, {1, LTLFC_KEPT}, {1, LTLFC_KEPT}, {1, LTLFC_NEGATED}, {1, LTLFC_FREE}};
    ltlfc_spec spec = {
        .classifier_count = 2, .classifiers = classifiers, .map_count = 1, .maps = map};
    float exclusive[] = {1, 0, 0, 0, 0, 1, 1, 0, 0}, booleans[] = {1, 1, 0, 0, 1, 1};
    Predictions predictions = {.spec = &spec, .symbols = (float *[]){exclusive, booleans}};
    ImageLabel truth[] = {{0, 0, 0}, {1, 0, 1}, {2, 0, 2}, {0, 1, 0}, {1, 1, 2}, {2, 1, 3}};
    TestSet test = {.truth = {truth, COUNT_OF(truth), 0}};
    Accuracy accuracy = score_accuracy(&predictions, &test);
    assert_true(isnan(accuracy.sequences));
    assert_true(accuracy.images == 2.0 / 6 && accuracy.images_up_to_maps == 4.0 / 6);
    uint64_t *counts = score_confusion(&predictions, &test, 0);
    assert_memory_equal(counts, ((uint64_t[]){1, 0, 0, 0, 0, 1, 1, 0, 0}), 9 * sizeof *counts);
    free(counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_run_learns_the_symbols),
        cmocka_unit_test(a_step_follows_the_gradient_of_its_loss),
        cmocka_unit_test(self_training_follows_clear_readings_only),
        cmocka_unit_test(images_are_scored_as_declared_and_up_to_maps),
        cmocka_unit_test(a_restored_run_ends_with_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
