/* The commands of a Real Logic trainer. */
#include "base/commands.h"
#include "base/file.h"
#include "base/options.h"
#include "base/output.h"
#include "base/run_folder.h"
#include "theory/results.h"
#include "theory/saved.h"
#include "theory/spelling.h"

typedef struct {
    const ltlfc_theory *theory;
    const char *program; /* as it was called */
    const char *model, *folder;
    bool json, train;
    uint64_t seed;
    ltlfc_training training;
    RunFolder out;
    Arena arena;
} Job;

static void add_metrics(Text *out, const Results *results) {
    text_add(out, "step,satisfaction,seconds\n");
    for (size_t i = 0; i < results->history->samples.count; i++) {
        const Sample *sample = &results->history->samples.items[i];
        text_format(out, "%u,%.6f,%.4f\n", sample->step, (double)sample->satisfaction,
                    sample->seconds);
    }
}

static bool write_view(Job *job, const char *name, void (*add)(Text *, const Results *),
                       const Results *results, Error *error) {
    Text text = {0};
    add(&text, results);
    Destination to = {.path = run_folder_file(&job->out, name), .kind = FILE_RESULT};
    bool ok = output_write(to, &text, error);
    text_free(&text);
    return ok;
}

static bool write_folder(Job *job, const Results *results, Error *error) {
    if (job->train && (!run_folder_keep_model(&job->out, error) ||
                       !theory_save(results->grounding, job->out.model, error) ||
                       !write_view(job, "metrics.csv", add_metrics, results, error)))
        return false;
    return write_view(job, "atoms.csv", results_add_csv, results, error) &&
           write_view(job, "report.html", results_add_report, results, error);
}

static void print_results(const Job *job, const Results *results) {
    if (job->json) {
        json_print(results_json(results));
        return;
    }
    Text listing = {0};
    results_add_listing(&listing, results);
    fputs(text_string(&listing), stdout);
    text_free(&listing);
}

static bool start_weights(const Job *job, Grounding *grounding, Error *error) {
    if (job->model)
        return theory_load(grounding, job->model, error);
    if (!job->train && grounding->weights.count > 0)
        return fail(error, STATUS_INPUT,
                    "this theory has learned symbols: give --model FILE, from train --out");
    weights_randomise(&grounding->weights, job->seed);
    return true;
}

/* The folder is made first, so that a bad path does not cost a whole training. The results are
 * printed first, so that a full disk does not lose them. */
static bool run(Job *job, Error *error) {
    static const char *const RESULTS[] = {"metrics.csv", "atoms.csv", "report.html", NULL};
    Grounding grounding;
    History history = {0};
    Results results = {0};
    bool ok = grounding_init(&grounding, job->theory, error) &&
              start_weights(job, &grounding, error) &&
              (!job->folder || run_folder_open(&job->out, job->folder, RESULTS, error)) &&
              (!job->train || theory_train(&grounding, &job->training, stderr, &history, error)) &&
              results_init(&results, &grounding, &history, error);
    if (ok)
        print_results(job, &results);
    ok = ok && (!job->folder || write_folder(job, &results, error));
    run_folder_close(&job->out);
    results_free(&results);
    free(history.samples.items);
    theory_grounding_free(&grounding);
    return ok;
}

static Status finish(Job *job, bool ok, const Error *error) {
    arena_free(&job->arena);
    return ok ? STATUS_OK : error->status;
}

static Status run_train(const void *context, int argc, char **argv, Error *error) {
    static const char *const OPTIMISERS[] = {"rmsprop", "adam", NULL};
    Job job = *(const Job *)context;
    ltlfc_training *training = &job.training;
    Arena *arena = &job.arena;
    uint64_t steps = training->steps, threads = 1;
    int optimiser = training->adam;
    const Option options[] = {
        {"seed", "N", "of the starting weights (default: 1)", .count = &job.seed,
         .most = UINT64_MAX},
        {"steps", "N",
         arena_format(arena, "each on the whole theory (default: %u)", training->steps),
         .count = &steps, .most = 1000000000},
        {"epochs", "N", "the same as --steps", .count = &steps, .most = 1000000000},
        {"optimiser", NULL, arena_format(arena, "(default: %s)", OPTIMISERS[optimiser]),
         .choice = &optimiser, .choices = OPTIMISERS},
        {"rate", "X", arena_format(arena, "the learning rate (default: %g)", training->rate),
         .real = &training->rate},
        {"penalty", "X", arena_format(arena, "the L2 penalty (default: %g)", training->penalty),
         .real = &training->penalty},
        {"threads", "N", "at most; a theory trains on one", .count = &threads, .least = 1},
        {"model", "FILE", "start from these weights", .text = &job.model},
        {"out", "DIR", "write model.safetensors, metrics.csv, atoms.csv and report.html",
         .text = &job.folder},
        {"json", NULL, "print one JSON object", .flag = &job.json},
        {0},
    };
    CommandLine line = {
        .usage = arena_format(arena, "%s train [options]", job.program),
        .summary = "Fits the facts and rules, and prints the completed knowledge base.",
        .examples = arena_format(arena, "%s train --out run\n%s train --optimiser adam --json\n",
                                 job.program, job.program),
        .tables = {options},
    };
    bool ok = options_parse(&line, argc, argv, error);
    job.train = true;
    training->steps = (uint32_t)steps;
    training->adam = optimiser == 1;
    return finish(&job, ok && run(&job, error), error);
}

static Status run_query(const void *context, int argc, char **argv, Error *error) {
    Job job = *(const Job *)context;
    const Option options[] = {
        {"model", "FILE", "from train --out; not needed if every symbol is fixed",
         .text = &job.model},
        {"out", "DIR", "write atoms.csv and report.html", .text = &job.folder},
        {"json", NULL, "print one JSON object", .flag = &job.json},
        {0},
    };
    CommandLine line = {
        .usage = arena_format(&job.arena, "%s query [--model FILE] [options]", job.program),
        .summary = "Prints the atoms, rules and queries under a saved model, without training.",
        .examples = arena_format(&job.arena, "%s query --model run/model.safetensors --json\n",
                                 job.program),
        .tables = {options},
    };
    return finish(&job, options_parse(&line, argc, argv, error) && run(&job, error), error);
}

static Status run_source(const void *context, int argc, char **argv, Error *error) {
    Job job = *(const Job *)context;
    const Option options[] = {
        {"model", "FILE", "print the one saved in this file instead", .text = &job.model},
        {0},
    };
    CommandLine line = {
        .usage = arena_format(&job.arena, "%s source [--model FILE]", job.program),
        .summary = "Prints the knowledge base as one .ltn file, with its CSV data written out.",
        .examples = arena_format(
            &job.arena, "%s source --model run/model.safetensors > saved.ltn\n", job.program),
        .tables = {options},
    };
    Text text = {0};
    bool ok = options_parse(&line, argc, argv, error) &&
              (!job.model || theory_load_text(&text, job.model, error));
    if (ok && !job.model)
        spell_theory(&text, job.theory);
    fputs(text_string(&text), stdout);
    text_free(&text);
    return finish(&job, ok, error);
}

int ltlfc_theory_main(const ltlfc_theory *theory, int argc, char **argv) {
    static const Command COMMANDS[] = {
        {"train", "fit the facts and rules, and complete the knowledge base", run_train},
        {"query", "evaluate a saved model without training", run_query},
        {"source", "print the knowledge base as one .ltn file", run_source},
        {0},
    };
    const char *name = argc > 0 ? path_base(argv[0]) : theory->name;
    const Job job = {.theory = theory, .program = name, .seed = 1, .training = theory->training};
    const Program program = {.name = name,
                             .summary = "A Real Logic knowledge base, compiled by ltlfc.",
                             .commands = COMMANDS,
                             .context = &job};
    return program_run(&program, argc, argv);
}
