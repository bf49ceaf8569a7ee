#include "base/clock.h"
#include "base/file.h"
#include "data/automaton.h"
#include "data/draw.h"
#include "train/commands.h"
#include "train/progress.h"
#include "train/results.h"

static const char *const HEADS[] = {"automaton", "lstm", NULL};

typedef struct {
    Training training;
    DrawOptions draw;
    const char *out;
    bool json, allow_trivial;
    Progress progress;
} Run;

static bool read_options(Run *run, int argc, char **argv, Error *error) {
    Training *training = &run->training;
    const Option options[] = {
        {"out", "DIR", "write the model, metrics.csv and report.html there", .letter = 'o',
         .text = &run->out},
        {"json", NULL, "print the result as one JSON object", .flag = &run->json},
        {"head", NULL, "judge sequences by the spec, or by the purely neural baseline",
         .choice = &training->head, .choices = HEADS},
        {"test-every", "N", "test after every N-th epoch, and the last (default 1)",
         .count = &training->test_every, .least = 1},
        {"allow-trivial", NULL, "train even if the spec gives every trace the same label",
         .flag = &run->allow_trivial},
        {0},
    };
    CommandLine line = {
        .usage = "TRAINER train [options]",
        .summary = "Trains the spec's classifiers on sequences labelled only as accepted or\n"
                   "rejected, and tests them on images that they have not seen.",
        .examples = "./trainer train\n"
                    "./trainer train --images mnist --out run\n"
                    "./trainer train --images mnist --classes 3,8 --lengths 2..20 --json\n",
        .tables = {options, draw_option_table(&run->draw), recipe_option_table(&training->recipe),
                   compute_option_table(&training->compute)},
    };
    return options_parse(&line, argc, argv, error);
}

static bool check_spec(const Run *run, Error *error) {
    const ltlfc_spec *spec = run->training.spec;
    for (int label = 0; label < 2 && !run->allow_trivial; label++)
        if (shortest_trace(&spec->automaton, label) == 0)
            return fail(error, STATUS_INPUT,
                        "the spec is %s, so its labels say nothing about the images "
                        "(--allow-trivial trains all the same)",
                        label ? "unsatisfiable: it rejects every trace"
                              : "always true: it accepts every trace");
    return true;
}

static bool load_data(Run *run, Error *error) {
    Training *training = &run->training;
    if (!run->draw.images)
        fputs("the images are synthetic: built-in drawn shapes (--images DIR takes real ones)\n",
              stderr);
    return draw_sets(training->spec, &run->draw, training->recipe.seed, &training->train, NULL,
                     &training->test, error);
}

static bool after_step(void *context, double done) {
    Run *run = context;
    progress_step(&run->progress, done);
    return true;
}

static bool run_epochs(Run *run, Error *error) {
    Training *training = &run->training;
    run->progress = progress_begin(training);
    bool ok = true;
    while (ok && training->epochs_done < training->recipe.epochs) {
        ok = training_run_epoch(training, after_step, run, error);
        if (ok)
            progress_epoch(&run->progress);
    }
    progress_end(&run->progress);
    return ok;
}

static bool finish(Run *run, double started, Error *error) {
    Training *training = &run->training;
    if (run->out && !write_metrics(training, run->out, error))
        return false;
    Result result = {.accuracy = training->history[training->epochs_done - 1].test,
                     .seconds = clock_seconds() - started,
                     .synthetic = !run->draw.images};
    result_print(training, result, run->json);
    return true;
}

Status train_command(const void *context, int argc, char **argv, Error *error) {
    double started = clock_seconds();
    Run run = {.training.spec = context};
    bool ok = read_options(&run, argc, argv, error) && check_spec(&run, error) &&
              load_data(&run, error) && training_begin(&run.training, error) &&
              (!run.out || make_directories(run.out, error)) && run_epochs(&run, error) &&
              finish(&run, started, error);
    training_free(&run.training);
    return ok ? STATUS_OK : error->status;
}
