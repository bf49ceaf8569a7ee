#include "train/progress.h"

#include "base/clock.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 16 };

static const double SECONDS_BETWEEN_BARS = 0.05;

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
    const char *terminal = getenv("TERM");
    bool dumb = terminal && strcmp(terminal, "dumb") == 0;
    return (Progress){.training = training, .terminal = isatty(STDERR_FILENO) && !dumb};
}

static void add_latest_epoch(Text *line, const Training *training) {
    if (training->epochs_done == 0)
        return;
    const Epoch *epoch = &training->history[training->epochs_done - 1];
    text_format(line, "  loss %.4f", epoch->loss);
    if (!isnan(epoch->test.sequences))
        text_format(line, "  sequences %.2f%%", 100 * epoch->test.sequences);
    if (!isnan(epoch->test.images))
        text_format(line, "  images %.2f%%", 100 * epoch->test.images);
}

void progress_step(Progress *progress, double done) {
    if (!progress->terminal || clock_seconds() - progress->shown_at < SECONDS_BETWEEN_BARS)
        return;
    progress->shown_at = clock_seconds();
    const Training *training = progress->training;
    double filled = ((double)training->epochs_done + done) / (double)training->recipe.epochs;
    Text line = {0};
    text_add_char(&line, '[');
    for (int cell = 0; cell < BAR_CELLS; cell++)
        text_add_char(&line, cell + 0.5 < filled * BAR_CELLS ? '#' : '.');
    text_format(&line, "] %" PRIu64 "/%" PRIu64, training->epochs_done, training->recipe.epochs);
    add_latest_epoch(&line, training);
    struct winsize window; /* a line that wraps cannot be drawn over */
    bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    fprintf(stderr, "\r%.*s\033[K", sized ? window.ws_col - 1 : 79, text_string(&line));
    text_free(&line);
}

void progress_epoch(Progress *progress) {
    if (progress->terminal)
        return;
    const Training *training = progress->training;
    Text line = {0};
    add_latest_epoch(&line, training);
    fprintf(stderr, "epoch %" PRIu64 "/%" PRIu64 "%s\n", training->epochs_done,
            training->recipe.epochs, text_string(&line));
    text_free(&line);
}

void progress_end(const Progress *progress) {
    if (progress->terminal)
        fputs("\r\033[K", stderr);
}
