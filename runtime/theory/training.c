#include "theory/training.h"

#include "base/clock.h"
#include "nn/optimiser.h"
#include "simd/subnormals.h"

#include <math.h>

enum { SAMPLES = 200, SECONDS_BETWEEN_NOTES = 2 };

typedef struct {
    Adam adam;
    RmsProp rmsprop;
} Optimiser;

static bool weights_are_finite(const Weights *weights) {
    for (size_t i = 0; i < weights->count; i++)
        if (!isfinite(weights->values[i]))
            return false;
    return true;
}

static void take_step(Grounding *grounding, const ltlfc_training *training, Optimiser *optimiser) {
    const Weights *weights = &grounding->weights;
    grounding_backward(grounding, (float)training->penalty);
    if (training->adam)
        adam_step(&optimiser->adam, weights->values, weights->gradient, (float)training->rate);
    else
        rmsprop_step(&optimiser->rmsprop, weights->values, weights->gradient,
                     (float)training->rate);
}

static void descend(Grounding *grounding, const ltlfc_training *training, Optimiser *optimiser,
                    FILE *progress, History *history) {
    uint32_t steps = history->steps, spacing = (steps + SAMPLES - 1) / SAMPLES;
    double start = clock_seconds(), next_note = SECONDS_BETWEEN_NOTES;
    for (uint32_t step = 0;; step++) {
        float satisfaction = grounding_forward(grounding, false);
        history->seconds = clock_seconds() - start;
        if (step == steps || step % spacing == 0)
            VEC_PUSH(history->samples, (Sample){step, satisfaction, history->seconds});
        if (step == steps || isnan(satisfaction))
            return;
        if (progress && history->seconds >= next_note) {
            fprintf(progress, "step %u of %u: satisfaction %.3f\n", step, steps,
                    (double)satisfaction);
            next_note = history->seconds + SECONDS_BETWEEN_NOTES;
        }
        take_step(grounding, training, optimiser);
    }
}

bool theory_train(Grounding *grounding, const ltlfc_training *training, FILE *progress,
                  History *history, Error *error) {
    size_t count = grounding->weights.count;
    if (count == 0 || grounding->goal_count == 0) {
        if (progress)
            fprintf(progress, "note: nothing to train: %s\n",
                    count ? "there is no fact or rule" : "every symbol is fixed");
        return true;
    }
    history->steps = training->steps;
    Optimiser optimiser = {0};
    /* A second moment that starts at 1 makes RMSProp's first steps small. */
    bool ok = training->adam ? adam_init(&optimiser.adam, count, error)
                             : rmsprop_init(&optimiser.rmsprop, count, 1, error);
    bool was_flushing = flush_to_zero(true);
    if (ok)
        descend(grounding, training, &optimiser, progress, history);
    flush_to_zero(was_flushing);
    adam_free(&optimiser.adam);
    rmsprop_free(&optimiser.rmsprop);
    if (ok && !weights_are_finite(&grounding->weights))
        return fail(error, STATUS_INPUT,
                    "training diverged; lower --rate, or scale the fixed vectors to about 1");
    return ok;
}
