#include "data/draw.h"
#include "parsing.h"
#include "testing.h"
#include "train/schedule.h"
#include "train/stepper.h"
#include "train/training.h"
#include "trainer_spec.h"

#include <math.h>
#include <string.h>

static const char RESPONSE[] = "oneof x { a, b }\nrule G(a -> F b)";
/* Two streams that share a classifier, and Booleans on both sides of them. */
static const char MIXED[] = "bool p\noneof x, y { a, b, c }\nbool q\n"
                            "rule G(x = a & p -> F(y = b | q))";
static const char GIVEN[] = "oneof x { 0..3 }\noneof y { 1, 3 } like x\ngiven oneof s { 2..4 }\n"
                            "given bool off\nrule G(off | x + y = s)";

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
        assert_ok(training_begin(training, NULL, &error), error);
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

static void decay_shrinks_the_weights(void **state) {
    (void)state;
    TrainerSpec *made = trainer_spec_new(spec_from(RESPONSE), "paper");
    double squares[2] = {0};
    for (int decays = 0; decays < 2; decays++) {
        Training training;
        prepare(&training, made, (DrawOptions){.sequences = 200, .test_sequences = 1});
        training.recipe.epochs = 1;
        training.recipe.batch = 4;
        training.recipe.decay = 40 * decays;
        run_until(&training, 1);
        for (size_t i = 0; i < training.model.parameter_count; i++)
            squares[decays] += pow(training.model.parameters[i], 2);
        training_free(&training);
    }
    assert_true(squares[1] < squares[0] / 4);
    trainer_spec_free(made);
}

static void a_race_takes_a_share_of_a_short_run_and_less_of_a_long_one(void **state) {
    (void)state;
    Situation situation = {.sequences = 800};
    assert_int_equal(schedule_race_epochs(&(Recipe){.epochs = 20, .batch = 16}, &situation), 6);
    assert_int_equal(schedule_race_epochs(&(Recipe){.epochs = 200, .batch = 16}, &situation), 15);
}

/* The balance term as it is defined, from the predictions on every frame. */
static double divergence(Training *training) {
    const ltlfc_spec *spec = training->spec;
    const Dataset *data = &training->train;
    Predictions predictions;
    Error error;
    assert_ok(
        predict(&training->model, &training->compute, data, (Request){0}, &predictions, &error),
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

/* One batch of all the training sequences. */
typedef struct {
    Training training;
    Objective objective;
    uint32_t labels; /* in the batch */
} Probe;

/* A step of rate 0 from no momentum leaves the gradient in Adam's first moment. */
static double loss_at(Probe *probe, float *gradient) {
    Training *training = &probe->training;
    size_t sequences = training->train.sequences.count, count = training->model.parameter_count;
    uint32_t *order = allocate(sequences, sizeof *order);
    for (uint32_t i = 0; i < sequences; i++)
        order[i] = i;
    Error error;
    Restart restart = {.parameters = training->model.parameters};
    assert_ok(adam_init(&restart.adam, count, &error), error);
    StepperSetup setup = {&training->model, &training->train, &training->compute, NULL, &restart, 1,
                          sequences,        probe->labels,    probe->objective};
    void *stepper = CPU_STEPPER.create(&setup, &error);
    assert_ok(stepper, error);
    Batch batch = {order, sequences, order, probe->labels, 0};
    assert_ok(CPU_STEPPER.step(stepper, batch, &(Move){0, probe->objective, 0}, 1, &error), error);
    CPU_STEPPER.destroy(stepper);
    for (size_t i = 0; i < count; i++)
        gradient[i] = restart.adam.first[i] / (1 - restart.adam.beta1);
    adam_free(&restart.adam);
    free(order);
    return probe->objective.likelihood * restart.outcome.loss / (double)sequences +
           restart.outcome.label_loss + probe->objective.balance * divergence(training);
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

/* Any verdict or state will do, as long as the automaton can be there. */
static void mark_some_steps(Dataset *data, const ltlfc_spec *spec) {
    for (size_t i = 0; i < data->sequences.count; i++) {
        Sequence sequence = data->sequences.items[i];
        for (uint32_t t = 0; t < sequence.length; t++) {
            Mark mark = t + 1 == sequence.length
                            ? (Mark){sequence.accepted, NO_LABEL}
                            : (Mark){NO_LABEL, (i + t) % spec->automaton.state_count};
            VEC_PUSH(data->marks, mark);
        }
    }
}

static void a_step_follows_the_gradient_of_its_loss(void **state) {
    (void)state;
    const struct {
        const char *spec;
        HeadKind head;
        uint32_t threads;
        Objective objective;
        uint32_t labels;
    } cases[] = {
        {MIXED, HEAD_AUTOMATON, 1, {.likelihood = 1}, 0},
        {MIXED, HEAD_AUTOMATON, 2, {.likelihood = 1, .linear = true}, 0},
        {MIXED, HEAD_AUTOMATON, 3, {.likelihood = 0.5f, .balance = 4, .labels = 1}, 5},
        {MIXED, HEAD_LSTM, 2, {.likelihood = 1, .labels = 1}, 5},
        {MIXED, HEAD_AUTOMATON, 2, {.likelihood = 1, .stay = 0.9f}, 0},
        {RESPONSE, HEAD_AUTOMATON, 2, {.marks = 1}, 0},
        {GIVEN, HEAD_AUTOMATON, 2, {.likelihood = 1}, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TrainerSpec *made = trainer_spec_new(spec_from(cases[i].spec), "paper");
        Probe probe = {.objective = cases[i].objective, .labels = cases[i].labels};
        Training *training = &probe.training;
        prepare(training, made, (DrawOptions){.sequences = 40, .test_sequences = 1, .labelled = 1});
        if (probe.objective.marks > 0)
            mark_some_steps(&training->train, &made->spec);
        training->head = cases[i].head;
        training->compute.threads = cases[i].threads;
        run_until(training, 0);
        check_gradient(&probe);
        training_free(training);
        trainer_spec_free(made);
    }
}

/* Of the probe as it is, and after `change`. */
static void assert_same_gradient(Probe *probe, void (*change)(Probe *probe)) {
    size_t count = probe->training.model.parameter_count;
    float *before = allocate(2 * count, sizeof(float)), *after = before + count;
    loss_at(probe, before);
    change(probe);
    loss_at(probe, after);
    double size = 0, distance = 0;
    for (size_t i = 0; i < count; i++) {
        size = hypot(size, before[i]);
        distance = hypot(distance, before[i] - after[i]);
    }
    assert_true(distance < 1e-3 * size);
    free(before);
}

static void align_instead(Probe *probe) {
    const Situation *situation = &probe->training.situation;
    probe->objective = (Objective){
        .alignment = (float)situation->steps / (float)situation->sequences, .sharpness = 1};
}

static void untempered_alignment_is_the_likelihood(void **state) {
    (void)state;
    const char *const specs[] = {MIXED, GIVEN};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        TrainerSpec *made = trainer_spec_new(spec_from(specs[i]), "paper");
        Probe probe = {.objective.likelihood = 1};
        prepare(&probe.training, made, (DrawOptions){.sequences = 40, .test_sequences = 1});
        for (Sequence *sequence = probe.training.train.sequences.items, *end = sequence + 40;
             sequence < end; sequence++)
            sequence->unlabelled = !sequence->accepted;
        run_until(&probe.training, 0);
        assert_same_gradient(&probe, align_instead);
        training_free(&probe.training);
        trainer_spec_free(made);
    }
}

static void use_one_thread(Probe *probe) {
    Error error;
    compute_end(&probe->training.compute);
    probe->training.compute.threads = 1;
    assert_ok(compute_begin(&probe->training.compute, probe->training.spec, &error), error);
}

/* Eight threads keep 512 images each, and the shares differ in size. */
static void a_long_batch_goes_in_pieces_with_the_same_gradient(void **state) {
    (void)state;
    TrainerSpec *made = trainer_spec_new(spec_from(RESPONSE), "paper");
    Probe probe = {
        .objective = {.likelihood = 1, .augmentation = 1, .lighting = 0.2f, .balance = 1}};
    prepare(&probe.training, made,
            (DrawOptions){.sequences = 2, .test_sequences = 1, .lengths = "1200"});
    probe.training.compute.threads = 8;
    run_until(&probe.training, 0);
    assert_same_gradient(&probe, use_one_thread);
    training_free(&probe.training);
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
    const float clean[] = {0.999f, 0.001f, 0.97f, 0.03f, 0.25f, 0.75f};
    const struct {
        bool exclusive;
        float rarity, expected[6];
    } cases[] = {
        {true, 0, {-1, 1, -1, 1, 0, 0}},
        {true, 1, {-1, 1, 0, 0, 1, -1}}, /* against the mean, the last is clearly the rare one */
        {false, 0, {-1, 1, -1, 1, 0, 0}},
        {false, 1, {-1, 1, 0, 0, 1, -1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool exclusive = cases[i].exclusive;
        float gradient[6] = {0};
        const float boost[] = {term_boost(exclusive, mean[0], cases[i].rarity),
                               term_boost(exclusive, mean[1], cases[i].rarity)};
        for (size_t at = 0; at < COUNT_OF(gradient); at += 2)
            term_self_training(exclusive, 2, clean + at, boost, probs + at, 2, gradient + at);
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
        cmocka_unit_test(decay_shrinks_the_weights),
        cmocka_unit_test(a_race_takes_a_share_of_a_short_run_and_less_of_a_long_one),
        cmocka_unit_test(a_step_follows_the_gradient_of_its_loss),
        cmocka_unit_test(untempered_alignment_is_the_likelihood),
        cmocka_unit_test(a_long_batch_goes_in_pieces_with_the_same_gradient),
        cmocka_unit_test(self_training_follows_clear_readings_only),
        cmocka_unit_test(images_are_scored_as_declared_and_up_to_maps),
        cmocka_unit_test(a_restored_run_ends_with_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
