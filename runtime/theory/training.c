#include "theory/training.h"

#include "base/clock.h"
#include "simd/subnormals.h"
#include "train/bar.h"
#include "train/cycle.h"
#include "train/interrupt.h"

#include <inttypes.h>

enum { SAMPLES = 200, SECONDS_BETWEEN_NOTES = 2 };

static bool has_goals(const Batches *batches) {
    const ltlfc_theory *theory = batches->world->theory;
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        if (batches->facts[p].rows.count > 0)
            return true;
    for (uint32_t r = 0; r < theory->rule_count; r++)
        if (!theory->rules[r].query)
            return true;
    return false;
}

bool descent_init(Descent *descent, World *world, ltlfc_training settings, uint64_t seed,
                  Error *error) {
    size_t count = world->shop.weights->count;
    *descent = (Descent){settings, seed, .steps = 0};
    batches_init(&descent->batches, world, settings.batch, seed);
    if (count == 0 || !has_goals(&descent->batches))
        fprintf(stderr, "note: nothing to train: %s\n",
                count ? "there is no fact or rule" : "every symbol is fixed");
    else
        descent->steps =
            settings.epochs ? settings.epochs * descent->batches.per_epoch : settings.steps;
    /* A second moment that starts at 1 makes RMSProp's first steps small. */
    return settings.adam ? adam_init(&descent->adam, count, error)
                         : rmsprop_init(&descent->rmsprop, count, 1, error);
}

void descent_free(Descent *descent) {
    batches_free(&descent->batches);
    loss_free(&descent->loss);
    adam_free(&descent->adam);
    rmsprop_free(&descent->rmsprop);
    free(descent->history.samples.items);
}

static void record(Descent *descent, float satisfaction) {
    History *history = &descent->history;
    if (descent->batches.per_epoch == 1)
        descent->recent_sum = 0, descent->recent_count = 0;
    descent->recent_sum += satisfaction;
    descent->recent_count++;
    if (history->steps % ((descent->steps + SAMPLES - 1) / SAMPLES) != 0)
        return;
    VEC_PUSH(history->samples,
             (Sample){(double)history->steps, descent->recent_sum / (double)descent->recent_count,
                      history->seconds});
    descent->recent_sum = 0, descent->recent_count = 0;
}

static bool diverge(Error *error) {
    return fail(
        error, STATUS_INPUT,
        "training diverged, or some arithmetic had no value; lower --rate, or check the theory's divisions and roots");
}

/* With one batch an epoch, the atoms that were collected once serve every step. */
static bool take_step(Descent *descent, Error *error) {
    World *world = descent->batches.world;
    const Weights *weights = world->shop.weights;
    const ltlfc_training *settings = &descent->settings;
    uint64_t step = descent->history.steps;
    world->shown.progress = (double)step / (double)descent->steps;
    world->shop.seed = random_seeded(descent->seed, UINT64_C(1) << 62 | step).state;
    bool is_collected = descent->loss.world && descent->batches.per_epoch == 1;
    if (!is_collected && !loss_collect(&descent->loss, &descent->batches, step, false, error))
        return false;
    float satisfaction = loss_forward(&descent->loss);
    if (isnan(satisfaction))
        return diverge(error);
    record(descent, satisfaction);
    loss_backward(&descent->loss, (float)settings->penalty);
    float rate = (float)(settings->rate *
                         (settings->one_cycle ? schedule_one_cycle(world->shown.progress) : 1));
    if (settings->adam)
        adam_step(&descent->adam, weights->values, weights->gradient, rate);
    else
        rmsprop_step(&descent->rmsprop, weights->values, weights->gradient, rate);
    descent->history.epochs = ++descent->history.steps / descent->batches.per_epoch;
    return true;
}

static void describe(Text *line, const Descent *descent) {
    const History *history = &descent->history;
    uint64_t per_epoch = descent->batches.per_epoch;
    text_format(line, "%s %" PRIu64 " of %" PRIu64, per_epoch > 1 ? "epoch" : "step",
                (history->steps + per_epoch - 1) / per_epoch,
                (descent->steps + per_epoch - 1) / per_epoch);
    if (history->samples.count > 0)
        text_format(line, ": satisfaction %.3f",
                    history->samples.items[history->samples.count - 1].satisfaction);
}

/* A bar on a terminal, and in a pipe a line now and then. */
static void show_progress(const Descent *descent, Bar *bar, double *next_note) {
    if (!(bar->terminal ? bar_is_due(bar) : descent->history.seconds >= *next_note))
        return;
    Text line = {0};
    describe(&line, descent);
    if (bar->terminal)
        bar_draw(bar, (double)descent->history.steps / (double)descent->steps, line.bytes);
    else
        fprintf(stderr, "%s\n", line.bytes);
    text_free(&line);
    *next_note = descent->history.seconds + SECONDS_BETWEEN_NOTES;
}

static bool weights_are_finite(const Weights *weights) {
    for (size_t i = 0; i < weights->count; i++)
        if (!isfinite(weights->values[i]))
            return false;
    return true;
}

/* Weights that only the penalty moves shrink for ever, into numbers that x86 is slow on. */
bool descent_run(Descent *descent, double seconds, Error *error) {
    History *history = &descent->history;
    Workshop *shop = &descent->batches.world->shop;
    double before = history->seconds, start = clock_seconds(),
           next_note = before + SECONDS_BETWEEN_NOTES;
    bool ok = true, was_flushing = flush_to_zero(true);
    Bar bar = bar_begin();
    shop->training = true;
    while (ok && history->steps < descent->steps && history->seconds - before < seconds &&
           !interrupt_arrived()) {
        ok = take_step(descent, error);
        history->seconds = before + clock_seconds() - start;
        show_progress(descent, &bar, &next_note);
    }
    shop->training = false;
    bar_end(&bar);
    flush_to_zero(was_flushing);
    return ok && (weights_are_finite(shop->weights) || diverge(error));
}
