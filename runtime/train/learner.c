#include "train/learner.h"

#include "base/clock.h"
#include "nn/optimiser.h"
#include "train/schedule.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LEAST_LABELS_IN_BATCH = 32 };

/* Purposes of a seed's generators, each with a number added; the drawing's are smaller. */
static const uint64_t FOR_START = 1ull << 32, FOR_EPOCH = 2ull << 32;

/* One start of the descent. */
typedef struct {
    float *parameters;
    Adam adam;
} Restart;

struct Learner {
    Lesson lesson;
    Stepper *stepper;
    Batch largest;
    size_t steps; /* in an epoch */
    float *gradient;
    uint32_t *order, *label_order;
    ImageLabel *labels; /* of the batch in hand */
    Restart *restarts;
    double *losses; /* of each restart's latest epoch; infinite once it is out of the race */
};

static void size_batches(Learner *learner) {
    const Dataset *data = learner->lesson.data;
    size_t batch = learner->lesson.recipe->batch, given = data->given.count;
    learner->largest.sequence_count = batch < data->sequences.count ? batch : data->sequences.count;
    learner->steps = (data->sequences.count + batch - 1) / batch;
    size_t labels = (given + learner->steps - 1) / learner->steps;
    labels = labels > LEAST_LABELS_IN_BATCH ? labels : LEAST_LABELS_IN_BATCH;
    learner->largest.label_count = labels < given ? labels : given;
}

static bool init_restarts(Learner *learner, Error *error) {
    Model *model = learner->lesson.model;
    const Recipe *recipe = learner->lesson.recipe;
    for (uint64_t r = 0; r < recipe->restarts; r++) {
        Restart *restart = &learner->restarts[r];
        restart->parameters =
            allocate_large(model->parameter_count, sizeof(float), "the restarts", error);
        if (!restart->parameters || !adam_init(&restart->adam, model->parameter_count, error))
            return false;
        Random random = random_seeded(recipe->seed, FOR_START + r);
        model_randomise(model, restart->parameters, &random);
    }
    memcpy(model->parameters, learner->restarts[0].parameters,
           model->parameter_count * sizeof(float));
    return true;
}

Learner *learner_new(Lesson lesson, Error *error) {
    Learner *learner = allocate(1, sizeof *learner);
    learner->lesson = lesson;
    size_batches(learner);
    learner->order = allocate(lesson.data->sequences.count, sizeof *learner->order);
    learner->label_order = allocate(lesson.data->given.count, sizeof *learner->label_order);
    learner->labels = allocate(learner->largest.label_count, sizeof *learner->labels);
    learner->restarts = allocate(lesson.recipe->restarts, sizeof *learner->restarts);
    learner->losses = allocate(lesson.recipe->restarts, sizeof *learner->losses);
    learner->gradient =
        allocate_large(lesson.model->parameter_count, sizeof(float), "the gradient", error);
    if (learner->gradient && init_restarts(learner, error))
        learner->stepper = stepper_new(lesson.model, lesson.data, lesson.compute, learner->largest,
                                       lesson.recipe->augmentation > 0, error);
    if (learner->stepper)
        return learner;
    learner_free(learner);
    return NULL;
}

void learner_free(Learner *learner) {
    if (!learner)
        return;
    for (uint64_t r = 0; r < learner->lesson.recipe->restarts; r++) {
        free(learner->restarts[r].parameters);
        adam_free(&learner->restarts[r].adam);
    }
    stepper_free(learner->stepper);
    free(learner->restarts);
    free(learner->losses);
    free(learner->labels);
    free(learner->label_order);
    free(learner->order);
    free(learner->gradient);
    free(learner);
}

void learner_adopt_model(Learner *learner) {
    const Model *model = learner->lesson.model;
    for (uint64_t r = 0; r < learner->lesson.recipe->restarts; r++)
        memcpy(learner->restarts[r].parameters, model->parameters,
               model->parameter_count * sizeof(float));
}

static void shuffle(Random *random, uint32_t *order, size_t count) {
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    random_shuffle(random, order, (uint32_t)count);
}

static Batch make_batch(Learner *learner, size_t step, uint64_t seed) {
    const Dataset *data = learner->lesson.data;
    Batch batch = learner->largest;
    size_t first = step * batch.sequence_count, left = data->sequences.count - first;
    batch.sequences = learner->order + first;
    batch.sequence_count = left < batch.sequence_count ? left : batch.sequence_count;
    for (size_t i = 0; i < batch.label_count; i++) {
        size_t turn = (step * batch.label_count + i) % data->given.count;
        learner->labels[i] = data->given.items[learner->label_order[turn]];
    }
    batch.labels = learner->labels;
    batch.seed = seed;
    return batch;
}

typedef struct {
    uint64_t epoch;
    Random random; /* copied, so that all restarts meet the same batches */
    StepCallback *callback;
    void *context;
    size_t steps_done, steps_due;
} Round;

/* Also notes the restart's loss, for the race. False if that is not finite. */
static bool run_restart(Learner *learner, uint64_t r, Round *round, Pass *pass) {
    const Recipe *recipe = learner->lesson.recipe;
    const Model *model = learner->lesson.model;
    Restart *restart = &learner->restarts[r];
    Random random = round->random;
    double label_loss = 0, count = (double)learner->lesson.data->sequences.count;
    for (size_t step = 0; step < learner->steps && !pass->abandoned; step++) {
        double started = clock_seconds();
        double progress = ((double)round->epoch + ((double)step + 0.5) / (double)learner->steps) /
                          (double)recipe->epochs;
        Outcome outcome = stepper_run(
            learner->stepper, restart->parameters, make_batch(learner, step, random_bits(&random)),
            schedule_objective(recipe, model->head, r, progress), learner->gradient);
        if (!isfinite(outcome.loss + outcome.label_loss))
            return false;
        adam_step(&restart->adam, restart->parameters, learner->gradient,
                  schedule_rate(recipe, progress));
        label_loss += outcome.label_loss / (double)learner->steps;
        pass->loss += outcome.loss / count;
        pass->accuracy += (double)outcome.right / count;
        pass->images += (double)outcome.images;
        pass->seconds += clock_seconds() - started;
        double done = (double)++round->steps_done / (double)round->steps_due;
        pass->abandoned = round->callback && !round->callback(round->context, done);
    }
    learner->losses[r] = schedule_handicap(recipe, r) * pass->loss + label_loss;
    for (size_t i = 0; i < model->parameter_count; i++)
        if (!isfinite(restart->parameters[i]))
            return false;
    return true;
}

static uint64_t count_racing(const Learner *learner) {
    uint64_t count = 0;
    for (uint64_t r = 0; r < learner->lesson.recipe->restarts; r++)
        count += !isinf(learner->losses[r]);
    return count;
}

static void end_race(Learner *learner, uint64_t winner) {
    for (uint64_t r = 0; r < learner->lesson.recipe->restarts; r++)
        if (r != winner)
            learner->losses[r] = INFINITY;
}

bool learner_run_epoch(Learner *learner, uint64_t epoch, StepCallback *callback, void *context,
                       Pass *pass, Error *error) {
    const Lesson *lesson = &learner->lesson;
    Round round = {.epoch = epoch,
                   .random = random_seeded(lesson->recipe->seed, FOR_EPOCH + epoch),
                   .callback = callback,
                   .context = context,
                   .steps_due = count_racing(learner) * learner->steps};
    shuffle(&round.random, learner->order, lesson->data->sequences.count);
    shuffle(&round.random, learner->label_order, lesson->data->given.count);
    *pass = (Pass){0};
    if (round.steps_due == 0) /* only a restored state can be so */
        return fail(error, STATUS_INPUT, "the training state has no restart left to go on with");
    uint64_t best = UINT64_MAX;
    for (uint64_t r = 0; r < lesson->recipe->restarts && !pass->abandoned; r++) {
        if (isinf(learner->losses[r]))
            continue;
        Pass own = {0};
        if (!run_restart(learner, r, &round, &own))
            return fail(error, STATUS_INPUT,
                        "the loss is no longer finite in epoch %" PRIu64 "; try a --rate below %g",
                        epoch + 1, lesson->recipe->rate);
        if (best == UINT64_MAX || (!own.abandoned && learner->losses[r] < learner->losses[best])) {
            best = r;
            pass->loss = own.loss;
            pass->accuracy = own.accuracy;
        }
        pass->images += own.images;
        pass->seconds += own.seconds;
        pass->abandoned = own.abandoned;
    }
    if (epoch + 1 >= schedule_race_epochs(lesson->recipe))
        end_race(learner, best);
    memcpy(lesson->model->parameters, learner->restarts[best].parameters,
           lesson->model->parameter_count * sizeof(float));
    return true;
}

static void add_array(State *state, uint64_t restart, const char *name, StateType type,
                      size_t count, void *values) {
    StateArray array = {.type = type, .count = count, .values = values};
    snprintf(array.name, sizeof array.name, "restart%" PRIu64 ".%s", restart, name);
    VEC_PUSH(*state, array);
}

void learner_state(Learner *learner, State *state) {
    size_t count = learner->lesson.model->parameter_count;
    for (uint64_t r = 0; r < learner->lesson.recipe->restarts; r++) {
        Restart *restart = &learner->restarts[r];
        add_array(state, r, "loss", STATE_F64, 1, &learner->losses[r]);
        add_array(state, r, "parameters", STATE_F32, count, restart->parameters);
        add_array(state, r, "adam.steps", STATE_U64, 1, &restart->adam.steps);
        add_array(state, r, "adam.first", STATE_F32, count, restart->adam.first);
        add_array(state, r, "adam.second", STATE_F32, count, restart->adam.second);
    }
}
