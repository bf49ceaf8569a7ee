/* The commands of a Real Logic trainer. */
#include "base/commands.h"
#include "base/file.h"
#include "base/output.h"
#include "base/run_folder.h"
#include "theory/listing.h"
#include "theory/predictions.h"
#include "theory/report.h"
#include "theory/resume.h"
#include "theory/saved.h"
#include "theory/session.h"
#include "theory/spelling.h"
#include "train/interrupt.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_STEPS = 1000000000, SECONDS_BETWEEN_SAVES = 30 };

typedef struct {
    const ltlfc_theory *theory;
    const char *program; /* as it was called */
    SessionOptions inputs;
    const char *out;
    uint64_t batch;
    bool json, resume;
    Session session;
    Descent descent;
    RunFolder folder;
    Results results;
    Arena arena;
} Job;

static Status finish(Job *job, bool ok, const Error *error) {
    results_free(&job->results);
    run_folder_close(&job->folder);
    descent_free(&job->descent);
    session_close(&job->session);
    free(job->inputs.request.files[PART_OF_TRAINING].items);
    free(job->inputs.request.files[PART_OF_TEST].items);
    arena_free(&job->arena);
    return ok ? STATUS_OK : error->status;
}

/* Those of all three commands that compute. */
static const Option *input_options(Job *job) {
    SessionOptions *inputs = &job->inputs;
    const Option options[] = {
        {"data", "[NAME=]FILE",
         "the file for $NAME, or for a table that was compiled in; repeatable",
         .values = &inputs->request.files[PART_OF_TRAINING]},
        {"encoding", "NAME", "of CSV files (default: UTF-8)", .text = &inputs->request.encoding},
        {"threads", "N", "at most, for large nets (default: the processors, up to 8)",
         .count = &inputs->threads, .least = 1},
        {"json", NULL, "print one JSON object", .flag = &job->json},
        {0},
    };
    return memcpy(arena_allocate(&job->arena, 1, sizeof options), options, sizeof options);
}

/* Those of train and query. */
static const Option *row_options(Job *job) {
    SessionOptions *inputs = &job->inputs;
    const Option options[] = {
        {"test", "[NAME=]FILE", "held-out rows, to score but not train on; repeatable",
         .values = &inputs->request.files[PART_OF_TEST]},
        {"hold-out", "SHARE", "hold out this share of the rows instead, such as 0.2",
         .real = &inputs->hold_out},
        {"batch", "N",
         arena_format(&job->arena, "rows of each domain in a step; 0 is all (default: %" PRIu64 ")",
                      job->batch),
         .count = &job->batch, .most = MOST_STEPS},
        {"seed", "N", "of the starting weights, batches and hold-out (default: 1)",
         .count = &inputs->seed, .most = UINT64_MAX},
        {0},
    };
    return memcpy(arena_allocate(&job->arena, 1, sizeof options), options, sizeof options);
}

static bool open_session(Job *job, bool needs_model, Error *error) {
    if (job->batch > 0 && theory_has_depth(job->theory))
        return fail(error, STATUS_INPUT,
                    "a theory with a depth trains on all its terms, so it takes no --batch");
    if (!session_open(&job->session, job->theory, &job->inputs, error))
        return false;
    if (needs_model && !job->inputs.model && job->session.weights.count > 0)
        return fail(error, STATUS_INPUT,
                    "this theory has learned symbols: give --model FILE, from train --out");
    return true;
}

/* Before any training, so that a bad path does not cost one. */
static bool open_folder(Job *job, Error *error) {
    static const char *const RESULTS[] = {"metrics.csv", "atoms.csv", "report.html", NULL};
    return !job->out ||
           (run_folder_open(&job->folder, job->out, RESULTS, error) &&
            output_allowed((Destination){.path = run_folder_file(&job->folder, RESUME_FILE),
                                         .kind = FILE_MODEL},
                           error));
}

/* Empties the text. */
static bool write_result(Job *job, const char *name, Text *text, Error *error) {
    bool ok = output_write(
        (Destination){.path = run_folder_file(&job->folder, name), .kind = FILE_RESULT}, text,
        error);
    text_free(text);
    return ok;
}

static bool write_metrics(Job *job, Error *error) {
    Text text = {0};
    results_add_metrics(&text, &job->descent.history);
    return write_result(job, "metrics.csv", &text, error);
}

static bool write_views(Job *job, Error *error) {
    Text atoms = {0}, page = {0};
    results_add_csv(&atoms, &job->results);
    bool ok = write_result(job, "atoms.csv", &atoms, error) &&
              results_add_report(&page, &job->results, &job->session.world, error) &&
              write_result(job, "report.html", &page, error);
    text_free(&page);
    return ok;
}

static bool print_results(Job *job, Error *error) {
    if (!results_init(&job->results, &job->session.world, job->batch, &job->descent.history, error))
        return false;
    if (job->json) {
        json_print(results_json(&job->results));
        return true;
    }
    Text listing = {0};
    results_add_listing(&listing, &job->results);
    fputs(text_string(&listing), stdout);
    text_free(&listing);
    return true;
}

static bool save(Job *job, Error *error) {
    return !job->out ||
           ((job->resume || run_folder_keep_model(&job->folder, error)) &&
            theory_save(&job->session.weights, job->folder.model, error) &&
            resume_save(&job->descent, run_folder_file(&job->folder, RESUME_FILE), error));
}

static bool stop(Job *job, Error *error) {
    uint64_t done = job->descent.history.steps;
    if (!job->out)
        return fail(error, STATUS_INTERRUPTED, "interrupted; with no --out, nothing is saved");
    return save(job, error) && write_metrics(job, error) &&
           fail(error, STATUS_INTERRUPTED,
                "interrupted after %" PRIu64 " step%s; %s is usable, and --resume goes on from it",
                done, plural(done), job->folder.model);
}

static bool descend(Job *job, Error *error) {
    Descent *descent = &job->descent;
    interrupt_catch();
    while (descent_run(descent, SECONDS_BETWEEN_SAVES, error)) {
        if (descent->history.steps == descent->steps)
            return true;
        if (interrupt_arrived())
            return stop(job, error);
        if (!save(job, error))
            return false;
    }
    return false;
}

/* The model is saved even if it cannot be scored, and its scores are printed even if the disk is
 * full. */
static bool conclude(Job *job, Error *error) {
    History *history = &job->descent.history;
    Error unscored;
    bool saved = save(job, error), scored = print_results(job, saved ? error : &unscored);
    if (!saved || !scored)
        return false;
    VEC_PUSH(history->samples,
             (Sample){(double)history->steps, job->results.scores[SIDE_TRAINING].satisfaction,
                      history->seconds});
    return !job->out || (write_metrics(job, error) && write_views(job, error));
}

static bool train(Job *job, ltlfc_training settings, Error *error) {
    if (job->resume && !job->out)
        return fail(error, STATUS_INPUT, "--resume needs the --out folder of the run");
    return open_session(job, false, error) &&
           descent_init(&job->descent, &job->session.world, settings, job->inputs.seed, error) &&
           open_folder(job, error) &&
           (!job->resume ||
            resume_load(&job->descent, run_folder_file(&job->folder, RESUME_FILE), error)) &&
           descend(job, error) && conclude(job, error);
}

static Status run_train(const void *context, int argc, char **argv, Error *error) {
    static const char *const OPTIMISERS[] = {"rmsprop", "adam", NULL}, *const SCHEDULES[] = {
                                                                           "constant", "one_cycle",
                                                                           NULL};
    Job job = *(const Job *)context;
    ltlfc_training settings = job.theory->training;
    Arena *arena = &job.arena;
    uint64_t length = settings.epochs ? settings.epochs : settings.steps;
    bool in_steps = false, in_epochs = false;
    int optimiser = settings.adam, schedule = settings.one_cycle;
    const Option options[] = {
        {"out", "DIR", "write model.safetensors, metrics.csv, atoms.csv and report.html",
         .letter = 'o', .text = &job.out},
        {"resume", NULL, "go on from the run in --out, with the same options", .flag = &job.resume},
        {"model", "FILE", "start from these weights", .text = &job.inputs.model},
        {"epochs", "N",
         arena_format(arena, "passes over the rows (default: %" PRIu64 " %s)", length,
                      settings.epochs ? "epochs" : "steps"),
         .count = &length, .most = MOST_STEPS, .given = &in_epochs},
        {"steps", "N", "instead; with no batch, a step is an epoch", .count = &length,
         .most = MOST_STEPS, .given = &in_steps},
        {"optimiser", NULL, arena_format(arena, "(default: %s)", OPTIMISERS[optimiser]),
         .choice = &optimiser, .choices = OPTIMISERS},
        {"rate", "X", arena_format(arena, "the learning rate (default: %g)", settings.rate),
         .real = &settings.rate},
        {"schedule", NULL, arena_format(arena, "of the rate (default: %s)", SCHEDULES[schedule]),
         .choice = &schedule, .choices = SCHEDULES},
        {"penalty", "X", arena_format(arena, "the L2 penalty (default: %g)", settings.penalty),
         .real = &settings.penalty},
        {0},
    };
    CommandLine line = {
        .usage = arena_format(arena, "%s train [options]", job.program),
        .summary = "Fits the facts and rules, and prints the completed knowledge base.",
        .examples = arena_format(
            arena,
            "%s train --out run\n%s train --data rows.csv --hold-out 0.2 --batch 64 --epochs 100 --json\n",
            job.program, job.program),
        .tables = {options, row_options(&job), input_options(&job)},
    };
    bool ok = options_parse(&line, argc, argv, error);
    if (ok && in_steps && in_epochs && job.batch > 0)
        ok = fail(error, STATUS_INPUT, "give --steps or --epochs, not both");
    settings.steps = (uint32_t)length;
    settings.epochs = in_epochs || (settings.epochs && !in_steps) ? (uint32_t)length : 0;
    settings.batch = (uint32_t)job.batch;
    settings.adam = optimiser == 1;
    settings.one_cycle = schedule == 1;
    return finish(&job, ok && train(&job, settings, error), error);
}

static Status run_query(const void *context, int argc, char **argv, Error *error) {
    Job job = *(const Job *)context;
    const Option options[] = {
        {"model", "FILE", "from train --out; not needed if every symbol is fixed",
         .text = &job.inputs.model},
        {"out", "DIR", "write atoms.csv and report.html", .letter = 'o', .text = &job.out},
        {0},
    };
    CommandLine line = {
        .usage = arena_format(&job.arena, "%s query [--model FILE] [options]", job.program),
        .summary = "Prints the atoms, rules and queries under a saved model, without training.",
        .examples = arena_format(&job.arena, "%s query --model run/model.safetensors --json\n",
                                 job.program),
        .tables = {options, row_options(&job), input_options(&job)},
    };
    bool ok = options_parse(&line, argc, argv, error) && open_session(&job, true, error) &&
              open_folder(&job, error) && print_results(&job, error) &&
              (!job.out || write_views(&job, error));
    return finish(&job, ok, error);
}

static bool predict_rows(Job *job, const char *domain, Error *error) {
    const OptionValues *files = &job->inputs.request.files[PART_OF_TRAINING];
    if (files->count == 0)
        return fail(error, STATUS_INPUT, "name the rows to score with --data FILE");
    Predictions predictions = {0};
    Text text = {0};
    bool ok = open_session(job, true, error) &&
              predictions_make(&predictions, &job->session.world, domain, error);
    if (ok)
        (job->json ? predictions_add_json : predictions_add_csv)(&text, &predictions);
    if (ok && job->out)
        ok = output_write((Destination){job->out, FILE_RESULT, {predictions.domain->path}}, &text,
                          error);
    else
        fputs(text_string(&text), stdout);
    text_free(&text);
    predictions_release(&predictions);
    return ok;
}

static Status run_predict(const void *context, int argc, char **argv, Error *error) {
    Job job = *(const Job *)context;
    const char *domain = NULL;
    const Option options[] = {
        {"model", "FILE", "from train --out", .text = &job.inputs.model},
        {"domain", "NAME", "whose rows to score, if --data brings several", .text = &domain},
        {"out", "FILE", "write there, not to standard output", .letter = 'o', .text = &job.out},
        {0},
    };
    CommandLine line = {
        .usage =
            arena_format(&job.arena, "%s predict --model FILE --data FILE [options]", job.program),
        .summary =
            "Scores new rows, which need no labels: a CSV row for each, with every learned\npredicate and function of it.",
        .examples = arena_format(
            &job.arena, "%s predict --model run/model.safetensors --data new.csv\n", job.program),
        .tables = {options, input_options(&job)},
    };
    job.inputs.request.predicting = true;
    return finish(
        &job, options_parse(&line, argc, argv, error) && predict_rows(&job, domain, error), error);
}

static Status run_source(const void *context, int argc, char **argv, Error *error) {
    Job job = *(const Job *)context;
    const char *path = NULL;
    const Option options[] = {
        {"model", "FILE", "print the one saved in this file instead", .text = &path},
        {0},
    };
    CommandLine line = {
        .usage = arena_format(&job.arena, "%s source [--model FILE]", job.program),
        .summary =
            "Prints the knowledge base as one .ltn file, with its compiled-in tables written out.",
        .examples = arena_format(
            &job.arena, "%s source --model run/model.safetensors > saved.ltn\n", job.program),
        .tables = {options},
    };
    TensorFile model = {0};
    Text text = {0};
    bool ok =
        options_parse(&line, argc, argv, error) && (!path || theory_open(&model, path, error));
    if (ok && !path)
        spell_theory(&text, job.theory);
    fputs(ok && path ? tensor_file_get(&model, "theory") : text_string(&text), stdout);
    text_free(&text);
    tensor_file_free(&model);
    return finish(&job, ok, error);
}

int ltlfc_theory_main(const ltlfc_theory *theory, int argc, char **argv) {
    static const Command COMMANDS[] = {
        {"train", "fit the facts and rules, and complete the knowledge base", run_train},
        {"query", "evaluate a saved model without training", run_query},
        {"predict", "score new rows with a saved model", run_predict},
        {"source", "print the knowledge base as one .ltn file", run_source},
        {0},
    };
    const char *name = argc > 0 ? path_base(argv[0]) : theory->name;
    const Job job = {
        .theory = theory, .program = name, .inputs.seed = 1, .batch = theory->training.batch};
    const Program program = {.name = name,
                             .summary = "A Real Logic knowledge base, compiled by ltlfc.",
                             .commands = COMMANDS,
                             .context = &job};
    return program_run(&program, argc, argv);
}
