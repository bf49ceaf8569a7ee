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

/* Where epochs are tiny, some go unsaved, so that saving takes about this share of the time. */
static const double MOST_SAVING = 0.1;

typedef struct {
    Training training;
    DrawOptions draw;
    OwnDataOptions own;
    const char *out, *start_path;
    bool json, allow_trivial, resume;
    ModelFile start, resumed; /* from --model, and under --out */
    RunFolder folder;
    uint32_t fingerprint; /* of the training set */
    uint64_t saved_epochs;
    double next_save; /* by the clock */
    Progress progress;
} Run;

static bool read_options(Run *run, int argc, char **argv, Error *error) {
    Training *training = &run->training;
    const Option options[] = {
        {"out", "DIR", "write the model, metrics.csv and report.html there", .letter = 'o',
         .text = &run->out},
        {"resume", NULL, "go on from the model in --out, with the same options",
         .flag = &run->resume},
        {"model", "FILE", "start from this classifier of these symbols, or PyTorch state_dict",
         .text = &run->start_path},
        {"json", NULL, "print the result as one JSON object", .flag = &run->json},
        {"head", NULL, "judge sequences by the spec, or by the purely neural baseline",
         .choice = &training->head, .choices = HEADS},
        {"test-every", "N", "test after every N-th epoch, and the last (default 1)",
         .count = &training->test_every, .least = 1},
        {"allow-trivial", NULL, "train even if the spec gives every trace the same label",
         .flag = &run->allow_trivial},
        device_option(&training->compute),
        {0},
    };
    const Option *own_options = own_data_option_table(&run->own);
    CommandLine line = {
        .usage = "TRAINER train [options]",
        .summary = "Trains the spec's classifiers on sequences labelled as accepted or rejected,\n"
                   "or on recordings that all follow the spec, and tests them on others.",
        .examples =
            "./trainer train\n"
            "./trainer train --images mnist --out run\n"
            "./trainer train --images mnist --classes 3,8 --lengths 2..20 --json\n"
            "./trainer train --data frames/train.csv --out run --resume\n"
            "./trainer train --data recordings.csv --assume-accepted --window 128 --hop 64\n",
        .tables = {options, own_options, source_option_table(&run->own.source),
                   draw_option_table(&run->draw), recipe_option_table(&training->recipe),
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
    if (!run->own.data && (run->own.given || run->own.source.given))
        return fail(error, STATUS_INPUT,
                    "the options for tables, such as --test, --size and --window, go with --data");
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

/* A resumed run reads its images as it did before, so its model comes before the data. */
static bool open_resumed(Run *run, Error *error) {
    Training *training = &run->training;
    if (!run_folder_open(&run->folder, run->out, RESULTS, error) ||
        !checkpoint_open(&run->resumed, run->folder.model, &training->recipe, error))
        return false;
    training->source.rules = run->resumed.input.source.rules;
    training->net = model_file_net(&run->resumed.tensors);
    return true;
}

static bool load_data(Run *run, Error *error) {
    Training *training = &run->training;
    if ((run->start_path && !model_file_open(&run->start, run->start_path, error)) ||
        !source_choose(&run->own.source, &run->start.input.source, &training->source, error) ||
        (run->resume && !open_resumed(run, error)))
        return false;
    if (run->own.data) {
        training->train.images = model_file_samples(&run->start);
        OwnData own = {&training->source, &training->train, &training->test, &training->test_names};
        return own_data_load(training->spec, &run->own, training->recipe.seed, own, error);
    }
    if (!run->draw.images)
        fputs("the images are synthetic: built-in drawn shapes (--images DIR takes real ones)\n",
              stderr);
    return draw_sets(training->spec, &run->draw, training->recipe.seed, &training->train, NULL,
                     &training->test, error);
}

static bool begin(Run *run, Error *error) {
    Training *training = &run->training;
    Model start = {0};
    bool ok = !run->start_path || model_restore(&start, training->spec, &run->start,
                                                &training->source, &training->train.images, error);
    if (ok && run->start_path && start.head != (HeadKind)training->head)
        ok = fail(error, STATUS_INPUT, "%s was trained with another --head", run->start_path);
    ok = ok && training_begin(training, run->start_path ? &start : NULL, error);
    model_free(&start);
    return ok;
}

/* A fresh run makes its folder only once nothing else can refuse it. */
static bool prepare(Run *run, Error *error) {
    if (run->out)
        run->fingerprint = dataset_fingerprint(&run->training.train);
    if (!run->resume)
        return begin(run, error) &&
               (!run->out || run_folder_open(&run->folder, run->out, RESULTS, error));
    if (!begin(run, error) ||
        !checkpoint_resume(&run->training, run->fingerprint, &run->resumed, error))
        return false;
    if (run->training.epochs_done == 0)
        fprintf(stderr, "no epoch was finished, so the run starts again from %s\n",
                run->start_path ? run->start_path : "random weights");
    return true;
}

static bool save(Run *run, Error *error) {
    double started = clock_seconds();
    bool ok =
        !run->out || ((run->resume || run_folder_keep_model(&run->folder, error)) &&
                      checkpoint_save(&run->training, run->fingerprint, run->folder.model, error));
    run->saved_epochs = run->training.epochs_done;
    run->next_save = started + (clock_seconds() - started) / MOST_SAVING;
    return ok;
}

static bool is_saved(const Run *run) {
    return run->saved_epochs == run->training.epochs_done;
}

/* An abandoned epoch leaves no state to save, so one that follows unsaved ones is finished. */
static bool after_step(void *context, double done) {
    Run *run = context;
    progress_step(&run->progress, done);
    return !interrupt_arrived() || !is_saved(run);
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
    run->saved_epochs = training->epochs_done;
    run->progress = progress_begin(training);
    bool ok = true;
    while (ok && training->epochs_done < training->recipe.epochs && !interrupt_arrived()) {
        uint64_t before = training->epochs_done;
        ok = training_run_epoch(training, after_step, run, error);
        if (ok && training->epochs_done > before) {
            ok = clock_seconds() < run->next_save || save(run, error);
            progress_epoch(&run->progress);
        }
    }
    progress_end(&run->progress);
    return ok && (is_saved(run) || save(run, error)) &&
           (training->epochs_done == training->recipe.epochs || stop(run, error));
}

static bool write_report(Run *run, Result result, Error *error) {
    const char *data = run->own.data ? run->own.data : run->draw.images;
    return report_write(&run->training, result, data ? data : "synthetic shapes",
                        run_folder_file(&run->folder, "report.html"), error);
}

static bool finish(Run *run, double started, Error *error) {
    Training *training = &run->training;
    Accuracy accuracy = training->history[training->epochs_done - 1].test;
    /* A resumed run may have had no epoch left, and so no test on this command's test set. */
    if (run->resume && !training_test(training, true, &accuracy, error))
        return false;
    Diagnosis diagnosis = {0};
    Result result = {.accuracy = accuracy,
                     .decoded = score_decoded(&training->predictions, &training->test),
                     .diagnosis = &diagnosis,
                     .synthetic = !run->draw.images && !run->own.data};
    bool ok = diagnose(training, accuracy, &diagnosis, error) &&
              (!run->out ||
               (write_metrics(training, run->out, error) && write_report(run, result, error)));
    for (size_t i = 0; ok && i < diagnosis.findings.count; i++)
        fprintf(stderr, "warning: %s\n", diagnosis.findings.items[i]);
    if (ok && diagnosis.note)
        fprintf(stderr, "note: %s\n", diagnosis.note);
    result.seconds = clock_seconds() - started;
    if (ok)
        result_print(training, result, run->json);
    diagnosis_free(&diagnosis);
    return ok;
}

Status train_command(const void *context, int argc, char **argv, Error *error) {
    double started = clock_seconds();
    Run run = {.training.spec = context};
    bool ok = read_options(&run, argc, argv, error) && check_spec(&run, error) &&
              load_data(&run, error) && prepare(&run, error) && run_epochs(&run, error) &&
              finish(&run, started, error);
    training_free(&run.training);
    model_file_close(&run.start);
    model_file_close(&run.resumed);
    run_folder_close(&run.folder);
    return ok ? STATUS_OK : error->status;
}
