#include "train/training.h"

#include <math.h>

static size_t largest_net(const Model *model) {
    size_t largest = 0;
    for (uint32_t c = 0; c < model->spec->classifier_count; c++)
        if (net_parameter_count(model->nets[c]) > largest)
            largest = net_parameter_count(model->nets[c]);
    return largest;
}

bool training_begin(Training *training, Error *error) {
    const Dataset *train = &training->train;
    if (train->sequences.count == 0)
        return fail(error, STATUS_INPUT, "there are no sequences to train on");
    if (!compute_begin(&training->compute, training->spec, error) ||
        !model_init(&training->model, training->spec, train->shape, measure_pixels(train),
                    (HeadKind)training->head, error) ||
        !recipe_complete(&training->recipe, train->sequences.count, largest_net(&training->model),
                         error))
        return false;
    training->history = allocate(training->recipe.epochs, sizeof *training->history);
    Lesson lesson = {.model = &training->model,
                     .data = train,
                     .recipe = &training->recipe,
                     .compute = &training->compute};
    training->learner = learner_new(lesson, error);
    return training->learner != NULL;
}

bool training_test(Training *training, Accuracy *accuracy, Error *error) {
    predictions_free(&training->predictions);
    if (!predict(&training->model, &training->compute, &training->test.data, &training->test.truth,
                 &training->predictions, error))
        return false;
    *accuracy = score_accuracy(&training->predictions, &training->test);
    return true;
}

bool training_run_epoch(Training *training, StepCallback *callback, void *context, Error *error) {
    Pass pass;
    if (!learner_run_epoch(training->learner, training->epochs_done, callback, context, &pass,
                           error))
        return false;
    if (pass.abandoned)
        return true;
    Epoch epoch = {.loss = pass.loss,
                   .train_accuracy = pass.accuracy,
                   .test = {NAN, NAN, NAN},
                   .images = pass.images,
                   .seconds = pass.seconds};
    uint64_t number = training->epochs_done + 1;
    bool due = training->test_every == 0 || number % training->test_every == 0 ||
               number == training->recipe.epochs;
    if (due && !training_test(training, &epoch.test, error))
        return false;
    training->history[training->epochs_done++] = epoch;
    return true;
}

double training_images_per_second(const Training *training) {
    double images = 0, seconds = 0;
    for (uint64_t i = 0; i < training->epochs_done; i++) {
        images += training->history[i].images;
        seconds += training->history[i].seconds;
    }
    return seconds > 0 ? images / seconds : 0;
}

State training_state(Training *training) {
    State state = {0};
    size_t doubles = training->recipe.epochs * (sizeof(Epoch) / sizeof(double));
    VEC_PUSH(state, (StateArray){"epochs_done", STATE_U64, 1, &training->epochs_done});
    VEC_PUSH(state, (StateArray){"history", STATE_F64, doubles, training->history});
    learner_state(training->learner, &state);
    return state;
}

void training_free(Training *training) {
    predictions_free(&training->predictions);
    learner_free(training->learner);
    model_free(&training->model);
    compute_end(&training->compute);
    dataset_free(&training->train);
    test_set_free(&training->test);
    free(training->history);
}
