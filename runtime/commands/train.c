#include "base/clock.h"
#include "base/run_folder.h"
#include "commands/commands.h"
#include "data/automaton.h"
#include "data/draw.h"
#include "data/own_data.h"
#include "train/checkpoint.h"
#include "train/interrupt.h"
#include "train/model_file.h"
#include "train/progress.h"
#include "train/report/report.h"
#include "train/results.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const HEADS[] = {"automaton", "lstm", NULL};
static const char *const RESULTS[] = {"metrics.csv", "report.html", NULL};

typedef struct {
    Training training;
    DrawOptions draw;
    OwnDataOptions own;
    const char *out, *start_path;
    bool json, allow_trivial, resume;
    Model start; /* from --model */
    RunFolder folder;
    uint32_t fingerprint; /* of the training set */
    Progress progress;
} Run;

static bool read_options(Run *run, int argc, char **argv, Error *error) {
    Training *training = &run->training;
    const Option options[] = {
        {"out", "DIR", "write the model, metrics.csv and report.html there", .letter = 'o',
         .text = &run->out},
        {"resume", NULL, "go on from the model in --out, with the same options",
         .flag = &run->resume},
        {"model", "FILE", "start from this classifier, trained under any spec over these symbols",
         .text = &run->start_path},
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
                    "./trainer train --images mnist --classes 3,8 --lengths 2..20 --json\n"
                    "./trainer train --data frames/train.csv --out run --resume\n",
        .tables = {options, own_data_option_table(&run->own), draw_option_table(&run->draw),
                   recipe_option_table(&training->recipe),
                   compute_option_table(&training->compute)},
    };
    if (!options_parse(&line, argc, argv, error))
        return false;
    if (run->own.data && run->draw.labelled)
        return fail(error, STATUS_INPUT,
                    "with --data, a symbol column takes the place of --labelled");
    if (run->own.data && run->draw.given)
        return fail(
            error, STATUS_INPUT,
            "--data has its own sequences: drop the options that draw them, such as --images");
    if (!run->own.data && run->own.given)
        return fail(error, STATUS_INPUT,
                    "--test, --hold-out, --size and --channels go with --data");
    if (run->resume && !run->out)
        return fail(error, STATUS_INPUT, "--resume needs the --out folder of the run");
    return true;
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
    if (run->start_path && !model_load(&run->start, training->spec, run->start_path, error))
        return false;
    if (run->own.data)
        return own_data_load(training->spec, &run->own, run->start_path ? &run->start.shape : NULL,
                             training->recipe.seed, &training->train, &training->test, error);
    if (!run->draw.images)
        fputs("the images are synthetic: built-in drawn shapes (--images DIR takes real ones)\n",
              stderr);
    return draw_sets(training->spec, &run->draw, training->recipe.seed, &training->train, NULL,
                     &training->test, error);
}

static bool adopt_start(Run *run, Error *error) {
    Model *model = &run->training.model;
    if (!model_fits(&run->start, model->shape, run->start_path, error))
        return false;
    if (run->start.head != model->head)
        return fail(error, STATUS_INPUT, "%s was trained with another --head", run->start_path);
    memcpy(model->parameters, run->start.parameters, model->parameter_count * sizeof(float));
    model->pixels = run->start.pixels;
    learner_adopt_model(run->training.learner);
    return true;
}

static bool prepare(Run *run, Error *error) {
    if (!training_begin(&run->training, error) || (run->start_path && !adopt_start(run, error)))
        return false;
    if (!run->out)
        return true;
    if (!run_folder_open(&run->folder, run->out, RESULTS, error))
        return false;
    run->fingerprint = dataset_fingerprint(&run->training.train);
    if (!run->resume)
        return true;
    if (!checkpoint_resume(&run->training, run->fingerprint, run->folder.model, error))
        return false;
    if (run->training.epochs_done == 0)
        fprintf(stderr, "no epoch was finished, so the run starts again from %s\n",
                run->start_path ? run->start_path : "random weights");
    return true;
}

static bool save(Run *run, Error *error) {
    return !run->out ||
           ((run->resume || run_folder_keep_model(&run->folder, error)) &&
            checkpoint_save(&run->training, run->fingerprint, run->folder.model, error));
}

static bool after_step(void *context, double done) {
    Run *run = context;
    progress_step(&run->progress, done);
    return !interrupt_arrived();
}

/* The saved model stays that of the last whole epoch. In the first there is none yet, and the
 * weights so far are saved only if that loses no earlier model. */
static bool stop(Run *run, Error *error) {
    size_t done = run->training.epochs_done;
    if (!run->out)
        return fail(error, STATUS_INTERRUPTED, "interrupted; with no --out, nothing is saved");
    if (done == 0 && access(run->folder.model, F_OK) == 0)
        return fail(error, STATUS_INTERRUPTED, "interrupted in the first epoch; %s is unchanged",
                    run->folder.model);
    if ((done == 0 && !save(run, error)) || !write_metrics(&run->training, run->out, error))
        return false;
    return fail(error, STATUS_INTERRUPTED,
                "interrupted after %zu epoch%s; %s is usable, and --resume goes on from it", done,
                plural(done), run->folder.model);
}

static bool run_epochs(Run *run, Error *error) {
    Training *training = &run->training;
    interrupt_catch();
    run->progress = progress_begin(training);
    bool ok = true;
    while (ok && training->epochs_done < training->recipe.epochs && !interrupt_arrived()) {
        uint64_t before = training->epochs_done;
        ok = training_run_epoch(training, after_step, run, error);
        if (ok && training->epochs_done > before) {
            ok = save(run, error);
            progress_epoch(&run->progress);
        }
    }
    progress_end(&run->progress);
    return ok && (training->epochs_done == training->recipe.epochs || stop(run, error));
}

static bool write_report(Run *run, Accuracy accuracy, Error *error) {
    const char *data = run->own.data ? run->own.data : run->draw.images;
    return report_write(&run->training, accuracy, data ? data : "synthetic shapes",
                        run_folder_file(&run->folder, "report.html"), error);
}

static bool finish(Run *run, double started, Error *error) {
    Training *training = &run->training;
    Accuracy accuracy = training->history[training->epochs_done - 1].test;
    /* A resumed run may have had no epoch left, and so no test on this command's test set. */
    if (run->resume && !training_test(training, &accuracy, error))
        return false;
    if (run->out &&
        !(write_metrics(training, run->out, error) && write_report(run, accuracy, error)))
        return false;
    Result result = {.accuracy = accuracy,
                     .seconds = clock_seconds() - started,
                     .synthetic = !run->draw.images && !run->own.data};
    result_print(training, result, run->json);
    return true;
}

Status train_command(const void *context, int argc, char **argv, Error *error) {
    double started = clock_seconds();
    Run run = {.training.spec = context};
    bool ok = read_options(&run, argc, argv, error) && check_spec(&run, error) &&
              load_data(&run, error) && prepare(&run, error) && run_epochs(&run, error) &&
              finish(&run, started, error);
    training_free(&run.training);
    model_free(&run.start);
    run_folder_close(&run.folder);
    return ok ? STATUS_OK : error->status;
}
