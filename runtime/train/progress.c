#include "train/progress.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void describe_data(const Training *training) {
    const Situation *situation = &training->situation;
    const Samples *images = &training->train.images;
    size_t count = situation->sequences,
           unlabelled = count - situation->accepted - situation->rejected;
    Text line = {0};
    text_format(&line, "training on %zu sequence%s (%zu accepted", count, plural(count),
                situation->accepted);
    if (unlabelled > 0)
        text_format(&line, ", %zu with no label", unlabelled);
    text_format(&line, ") of %zu ", situation->frames);
    describe_samples(&line, images->shape, images->floats);
    if (situation->labels > 0)
        text_format(&line, ", %zu labelled", situation->labels);
    fprintf(stderr, "%s, testing on %zu\n", line.bytes, training->test.data.sequences.count);
    text_free(&line);
}

static void describe_labels(const Training *training) {
    const Situation *situation = &training->situation;
    bool accepted = mostly_labelled(situation, true), aligned = training->recipe.alignment > 0;
    if (is_supervised(situation) || !(accepted || mostly_labelled(situation, false)))
        return;
    bool enough = aligned || situation->givens || situation->marks > 0;
    fprintf(stderr, "%s: the labels are one-sided: %s training sequences are %s",
            enough ? "note" : "warning",
            (accepted ? situation->rejected : situation->accepted) ? "nearly all" : "all",
            accepted ? "accepted" : "rejected");
    if (enough)
        fputs(aligned ? ", so each is aligned with the spec\n" : "\n", stderr);
    else
        fprintf(stderr,
                ". Such labels cannot fix the symbols; add %s sequences, or label some images\n",
                accepted ? "rejected" : "accepted");
}

Progress progress_begin(const Training *training) {
    describe_data(training);
    describe_labels(training);
    const Recipe *recipe = &training->recipe;
    fprintf(stderr, "recipe %s, %" PRIu64 " epoch%s, %zu parameters, %" PRIu64 " thread%s\n",
            recipe_name(recipe), recipe->epochs, plural(recipe->epochs),
            training->model.parameter_count, training->compute.threads,
            plural(training->compute.threads));
    return (Progress){training, bar_begin(), learner_is_racing(training->learner)};
}

static void add_latest_epoch(Text *line, const Progress *progress) {
    const Training *training = progress->training;
    if (training->epochs_done == 0)
        return;
    const Epoch *epoch = &training->history[training->epochs_done - 1];
    text_format(line, "  loss %.4f", epoch->loss);
    if (!isnan(epoch->test.sequences))
        text_format(line, "  sequences %.2f%%", 100 * epoch->test.sequences);
    if (!isnan(epoch->test.images))
        text_format(line, "  images %.2f%%", 100 * epoch->test.images);
    /* The figures can jump when another restart takes the lead. */
    if (progress->raced)
        text_format(line, "  (%s of %" PRIu64 " restarts)",
                    learner_is_racing(training->learner) ? "leader" : "winner",
                    training->recipe.restarts);
}

void progress_step(Progress *progress, double done) {
    if (!bar_is_due(&progress->bar))
        return;
    const Training *training = progress->training;
    double filled = ((double)training->epochs_done + done) / (double)training->recipe.epochs;
    Text line = {0};
    text_format(&line, "%" PRIu64 "/%" PRIu64, training->epochs_done, training->recipe.epochs);
    add_latest_epoch(&line, progress);
    bar_draw(&progress->bar, filled, line.bytes);
    text_free(&line);
}

static void print_epoch(const Progress *progress) {
    const Training *training = progress->training;
    Text line = {0};
    add_latest_epoch(&line, progress);
    fprintf(stderr, "epoch %" PRIu64 "/%" PRIu64 "%s\n", training->epochs_done,
            training->recipe.epochs, text_string(&line));
    text_free(&line);
}

void progress_epoch(Progress *progress) {
    if (!progress->bar.terminal)
        print_epoch(progress);
    progress->raced = learner_is_racing(progress->training->learner);
}

void progress_end(const Progress *progress) {
    bar_end(&progress->bar);
}
