#include "train/training.h"

#include "data/standard.h"

#include <math.h>
#include <string.h>

static bool make_model(Training *training, const Model *start, Error *error) {
    const Dataset *train = &training->train;
    Model *model = &training->model;
    Preprocessing input = {
        training->source, train->images.shape,
        start ? standard_copy(start->input.format, start->input.shape)
              : standard_measure(&train->images, train->frames.items, train->frames.count)};
    const char *net = start ? net_description(start->nets[0]) : training->net;
    bool ok = model_init(model, training->spec, &input, net, (HeadKind)training->head, error);
    standard_free(&input.format);
    return ok;
}

static bool check_head(const Training *training, Error *error) {
    const Recipe *recipe = &training->recipe;
    return training->head == HEAD_AUTOMATON ||
           (recipe->stay == 0 && recipe->alignment == 0 && training->situation.marks == 0) ||
           fail(error, STATUS_INPUT,
                "--stay, --alignment, verdicts and states need the automaton, not --head lstm");
}

bool training_begin(Training *training, const Model *start, Error *error) {
    if (training->train.sequences.count == 0)
        return fail(error, STATUS_INPUT, "there are no sequences to train on");
    if (!compute_begin(&training->compute, training->spec, error) ||
        !make_model(training, start, error))
        return false;
    training->situation = situation_of(&training->model, &training->train, &training->compute);
    if (!recipe_complete(&training->recipe, &training->situation, error) ||
        !check_head(training, error))
        return false;
    training->history = allocate(training->recipe.epochs, sizeof *training->history);
    Lesson lesson = {.model = &training->model,
                     .data = &training->train,
                     .situation = &training->situation,
                     .recipe = &training->recipe,
                     .compute = &training->compute};
    training->learner = learner_new(lesson, error);
    if (training->learner && start) {
        memcpy(training->model.parameters, start->parameters,
               start->parameter_count * sizeof(float));
        learner_adopt_model(training->learner);
    }
    return training->learner != NULL;
}

bool training_test(Training *training, bool last, Accuracy *accuracy, Error *error) {
    Request request = {.stay = (float)training->recipe.stay,
                       .labelled = &training->test.truth,
                       .steps = last && training->situation.can_align,
                       .condition = GIVEN_LABEL};
    predictions_free(&training->predictions);
    if (!predict(&training->model, &training->compute, &training->test.data, request,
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
    bool last = number == training->recipe.epochs;
    bool due = last || training->test_every == 0 || number % training->test_every == 0;
    if (due && !training_test(training, last, &epoch.test, error))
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
    input_source_free(&training->source);
    dataset_free(&training->train);
    test_set_free(&training->test);
    names_free(&training->test_names);
    free(training->history);
}
