#include "train/race.h"

#include "train/score.h"

#include <math.h>

enum { MOST_TRIAL_FRAMES = 20000 };

static const double HELD_BACK = 0.125;

/* So that one confident mistake cannot decide a race. */
static const double MOST_LOSS = 1.5;

Dataset spread_of(const Dataset *data, const ltlfc_spec *spec, size_t frames, bool *taken) {
    Dataset spread = {.images = samples_borrow(&data->images)};
    double share = (double)frames / (double)data->frames.count;
    /* Multiples of the golden ratio are spread evenly, and fall in with no pattern of labels. */
    const double golden = (sqrt(5) - 1) / 2;
    for (size_t i = 0, turn = 0; i < data->sequences.count; i++) {
        if (data->sequences.items[i].unlabelled || fmod((double)turn++ * golden, 1) >= share)
            continue;
        dataset_copy_sequence(&spread, data, i, spec);
        if (taken)
            taken[i] = true;
    }
    return spread;
}

Race race_new(const Lesson *lesson) {
    const Situation *situation = lesson->situation;
    Race race = {0};
    double frames = MOST_TRIAL_FRAMES;
    if (lesson->recipe->restarts == 1)
        return race;
    if (lesson->recipe->alignment == 0) {
        if (!can_hold_back(situation))
            return race;
        race.held_back = allocate(situation->sequences, sizeof *race.held_back);
        frames = fmin(frames, HELD_BACK * (double)situation->frames);
    }
    race.trial = spread_of(lesson->data, lesson->model->spec, (size_t)frames, race.held_back);
    return race;
}

void race_free(Race *race) {
    dataset_free(&race->trial);
    free(race->held_back);
}

bool race_loss(const Race *race, const Lesson *lesson, double *loss, Error *error) {
    const Dataset *trial = &race->trial;
    bool aligned = !race->held_back;
    Request request = {
        .stay = (float)lesson->recipe->stay, .steps = aligned, .condition = GIVEN_LABEL};
    Predictions predictions;
    bool ok = predict(lesson->model, lesson->compute, trial, request, &predictions, error);
    *loss = ok && aligned ? -score_information(&predictions, trial) : 0;
    for (size_t i = 0; ok && !aligned && i < trial->sequences.count; i++)
        *loss +=
            fmin(MOST_LOSS, -predictions.log_probs[2 * i + trial->sequences.items[i].accepted]) /
            (double)trial->sequences.count;
    predictions_free(&predictions);
    return ok;
}
