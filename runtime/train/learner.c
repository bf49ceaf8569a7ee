#include "train/learner.h"

#include "base/clock.h"
#include "train/race.h"
#include "train/schedule.h"
#include "train/stepper.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Purposes of a seed's generators, each with a number added; the drawing's are smaller. */
static const uint64_t FOR_START = 1ull << 32, FOR_EPOCH = 2ull << 32;

struct Learner {
    Lesson lesson;
    StepperSetup setup;
    void *stepper;
    uint32_t *known;
    uint32_t *order, *label_order;
    uint32_t *labels; /* of the batch in hand */
    Restart *restarts;
    Move *moves;
    Race race;
    double *losses; /* of each restart's latest epoch; infinite once it is out of the race */
};

static Course course_of(const Lesson *lesson) {
    return (Course){lesson->recipe, lesson->situation, lesson->model->head};
}

static size_t count_steps(const Learner *learner, size_t sequences) {
    return (sequences + learner->lesson.recipe->batch - 1) / learner->lesson.recipe->batch;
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
        restart->adam.decay = (float)recipe->decay;
        Random random = random_seeded(recipe->seed, FOR_START + r);
        model_randomise(model, restart->parameters, &random);
    }
    memcpy(model->parameters, learner->restarts[0].parameters,
           model->parameter_count * sizeof(float));
    return true;
}

Learner *learner_new(Lesson lesson, Error *error) {
    const Dataset *data = lesson.data;
    size_t sequences = data->sequences.count, restarts = lesson.recipe->restarts;
    Learner *learner = allocate(1, sizeof *learner);
    learner->lesson = lesson;
    if (data->labels.count > 0)
        learner->known = labels_by_frame(data, &data->labels, lesson.model->spec);
    learner->restarts = allocate(restarts, sizeof *learner->restarts);
    learner->setup = (StepperSetup){
        .model = lesson.model,
        .data = data,
        .compute = lesson.compute,
        .known = learner->known,
        .restarts = learner->restarts,
        .restart_count = restarts,
        .most_sequences = lesson.recipe->batch < sequences ? lesson.recipe->batch : sequences,
        .most_labels = schedule_labels(lesson.situation, count_steps(learner, sequences)),
        .widest = schedule_widest(course_of(&lesson))};
    learner->order = allocate(sequences, sizeof *learner->order);
    learner->label_order = allocate(data->labels.count, sizeof *learner->label_order);
    learner->labels = allocate(learner->setup.most_labels, sizeof *learner->labels);
    learner->moves = allocate(restarts, sizeof *learner->moves);
    learner->losses = allocate(restarts, sizeof *learner->losses);
    learner->race = race_new(&lesson);
    if (init_restarts(learner, error))
        learner->stepper = stepper_for(lesson.compute)->create(&learner->setup, error);
    if (learner->stepper)
        return learner;
    learner_free(learner);
    return NULL;
}

void learner_free(Learner *learner) {
    if (!learner)
        return;
    if (learner->stepper)
        stepper_for(learner->lesson.compute)->destroy(learner->stepper);
    for (uint64_t r = 0; r < learner->lesson.recipe->restarts; r++) {
        free(learner->restarts[r].parameters);
        adam_free(&learner->restarts[r].adam);
    }
    race_free(&learner->race);
    free(learner->restarts);
    free(learner->moves);
    free(learner->losses);
    free(learner->labels);
    free(learner->label_order);
    free(learner->order);
    free(learner->known);
    free(learner);
}

void learner_adopt_model(Learner *learner) {
    const Model *model = learner->lesson.model;
    for (uint64_t r = 0; r < learner->lesson.recipe->restarts; r++)
        memcpy(learner->restarts[r].parameters, model->parameters,
               model->parameter_count * sizeof(float));
}

bool learner_is_racing(const Learner *learner) {
    size_t racing = 0;
    for (uint64_t r = 0; r < learner->lesson.recipe->restarts; r++)
        racing += !isinf(learner->losses[r]);
    return racing > 1;
}

static void shuffle(Random *random, uint32_t *order, size_t count) {
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    random_shuffle(random, order, (uint32_t)count);
}

/* One epoch, in which all the restarts that are racing meet the same batches. */
typedef struct {
    uint64_t epoch;
    Random random;
    size_t racing;              /* the first of the learner's moves name them */
    size_t sequences, labelled; /* the first of the learner's order */
    size_t steps;
} Round;

static Round begin_round(Learner *learner, uint64_t epoch) {
    const Lesson *lesson = &learner->lesson;
    Round round = {.epoch = epoch,
                   .random = random_seeded(lesson->recipe->seed, FOR_EPOCH + epoch)};
    for (uint64_t r = 0; r < lesson->recipe->restarts; r++) {
        learner->restarts[r].outcome = (Outcome){0};
        if (!isinf(learner->losses[r]))
            learner->moves[round.racing++].restart = r;
    }
    shuffle(&round.random, learner->order, lesson->data->sequences.count);
    shuffle(&round.random, learner->label_order, lesson->data->labels.count);
    const bool *held_back = round.racing > 1 ? learner->race.held_back : NULL;
    for (size_t i = 0; i < lesson->data->sequences.count; i++) {
        uint32_t sequence = learner->order[i];
        if (held_back && held_back[sequence])
            continue;
        learner->order[round.sequences++] = sequence;
        round.labelled += !lesson->data->sequences.items[sequence].unlabelled;
    }
    round.steps = count_steps(learner, round.sequences);
    return round;
}

static Batch make_batch(Learner *learner, Round *round, size_t step) {
    size_t most = learner->setup.most_sequences, left = round->sequences - step * most;
    size_t labels = learner->setup.most_labels;
    for (size_t i = 0; i < labels; i++)
        learner->labels[i] =
            learner->label_order[(step * labels + i) % learner->lesson.data->labels.count];
    return (Batch){learner->order + step * most, left < most ? left : most, learner->labels, labels,
                   random_bits(&round->random)};
}

static bool take_step(Learner *learner, Round *round, size_t step, Error *error) {
    const Lesson *lesson = &learner->lesson;
    double progress = ((double)round->epoch + ((double)step + 0.5) / (double)round->steps) /
                      (double)lesson->recipe->epochs;
    for (Move *move = learner->moves; move < learner->moves + round->racing; move++) {
        move->objective = schedule_objective(course_of(lesson), move->restart, progress);
        move->rate = schedule_rate(lesson->recipe, progress);
    }
    return stepper_for(lesson->compute)
        ->step(learner->stepper, make_batch(learner, round, step), learner->moves, round->racing,
               error);
}

static bool is_finite(const Restart *restart) {
    bool finite = isfinite(restart->outcome.loss + restart->outcome.label_loss);
    for (size_t i = 0; i < restart->adam.count; i++)
        finite &= isfinite(restart->parameters[i]) != 0;
    return finite;
}

static void show_restart(Learner *learner, size_t r) {
    Model *model = learner->lesson.model;
    memcpy(model->parameters, learner->restarts[r].parameters,
           model->parameter_count * sizeof(float));
}

/* Sets the restart's loss: that of its training, or at the finish what the race measures. */
static bool judge_restart(Learner *learner, const Round *round, size_t r, bool finish,
                          Error *error) {
    const Lesson *lesson = &learner->lesson;
    Outcome outcome = learner->restarts[r].outcome;
    if (!is_finite(&learner->restarts[r]))
        return fail(error, STATUS_INPUT,
                    "the loss is no longer finite in epoch %" PRIu64 "; try a --rate below %g",
                    round->epoch + 1, lesson->recipe->rate);
    double loss = outcome.loss / fmax(1, (double)round->labelled);
    if (finish && round->racing > 1 && learner->race.trial.sequences.count > 0) {
        show_restart(learner, r);
        if (!race_loss(&learner->race, lesson, &loss, error))
            return false;
    }
    learner->losses[r] =
        schedule_handicap(course_of(lesson), r) * loss + outcome.label_loss / (double)round->steps;
    return true;
}

static bool end_round(Learner *learner, const Round *round, Pass *pass, Error *error) {
    bool finish =
        !pass->abandoned &&
        round->epoch + 1 >= schedule_race_epochs(learner->lesson.recipe, learner->lesson.situation);
    size_t best = learner->moves[0].restart;
    for (size_t i = 0; i < round->racing; i++) {
        size_t r = learner->moves[i].restart;
        if (!judge_restart(learner, round, r, finish, error))
            return false;
        best = learner->losses[r] < learner->losses[best] ? r : best;
        pass->images += learner->restarts[r].outcome.inputs;
    }
    for (uint64_t r = 0; finish && r < learner->lesson.recipe->restarts; r++)
        if (r != best)
            learner->losses[r] = INFINITY;
    show_restart(learner, best);
    Outcome outcome = learner->restarts[best].outcome;
    double labelled = (double)round->labelled;
    pass->loss = labelled > 0 ? outcome.loss / labelled : outcome.label_loss / (double)round->steps;
    pass->accuracy = labelled > 0 ? outcome.right / labelled : NAN;
    return true;
}

bool learner_run_epoch(Learner *learner, uint64_t epoch, StepCallback *callback, void *context,
                       Pass *pass, Error *error) {
    const ltlfc_stepper *stepper = stepper_for(learner->lesson.compute);
    Round round = begin_round(learner, epoch);
    *pass = (Pass){0};
    if (round.racing == 0) /* only a restored state can be so */
        return fail(error, STATUS_INPUT, "the training state has no restart left to go on with");
    double started = clock_seconds();
    bool ok = stepper->load(learner->stepper, error);
    for (size_t step = 0; ok && step < round.steps && !pass->abandoned; step++) {
        ok = take_step(learner, &round, step, error);
        pass->abandoned = callback && !callback(context, (double)(step + 1) / (double)round.steps);
    }
    ok = ok && stepper->collect(learner->stepper, error);
    pass->seconds = clock_seconds() - started;
    return ok && end_round(learner, &round, pass, error);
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
