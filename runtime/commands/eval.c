#include "commands/commands.h"
#include "commands/inference.h"
#include "data/draw.h"
#include "data/own_data.h"
#include "train/results.h"

#include <math.h>

typedef struct {
    Inference inference;
    bool json, assume_accepted;
    uint64_t seed;
    DrawOptions draw;
} Job;

static bool load_test_set(Job *job, const ltlfc_spec *spec, Error *error) {
    Inference *inference = &job->inference;
    if (inference->data && job->draw.given)
        return fail(error, STATUS_INPUT,
                    "--data has its own sequences: drop the options that draw them");
    if (inference->data)
        return inference_read_table(
            inference, spec, job->assume_accepted ? LABELS_ASSUMED : LABELS_AS_WRITTEN, error);
    if (inference->source_options.given || job->assume_accepted)
        return fail(error, STATUS_INPUT,
                    "the options for tables, such as --window, go with --data");
    if (!job->draw.images)
        fputs("the images are synthetic: built-in drawn shapes (--data takes your own)\n", stderr);
    Dataset unused = {0};
    job->draw.sequences = 1; /* the test set does not depend on the training set */
    bool ok = draw_sets(spec, &job->draw, job->seed, &unused, NULL, &inference->table.set, error);
    dataset_free(&unused);
    return ok;
}

static void print_scores(const Job *job) {
    const TestSet *test = &job->inference.table.set;
    Accuracy accuracy = score_accuracy(&job->inference.predictions, test);
    double decoded = score_decoded(&job->inference.predictions, test);
    size_t sequences = test->data.sequences.count, images = test->truth.count;
    if (!job->json) {
        accuracy_print(accuracy, decoded);
        printf("on %zu sequence%s and %zu labelled image%s\n", sequences, plural(sequences), images,
               plural(images));
        return;
    }
    json_t *result = accuracy_json(accuracy, decoded);
    json_object_update_new(result, json_pack("{s:I, s:I}", "test_sequences", (json_int_t)sequences,
                                             "test_images", (json_int_t)images));
    json_print(result);
}

static bool run(Job *job, const ltlfc_spec *spec, Error *error) {
    Inference *inference = &job->inference;
    if (!inference_open(inference, error) || !load_test_set(job, spec, error) ||
        !inference_make_model(inference, spec, error))
        return false;
    Request request = {.labelled = &inference->table.set.truth,
                       .steps = inference->table.set.truth.count > 0 &&
                                can_decode(&inference->model, &inference->compute),
                       .condition = GIVEN_LABEL};
    if (!inference_run(inference, request, error))
        return false;
    print_scores(job);
    return true;
}

Status eval_command(const void *context, int argc, char **argv, Error *error) {
    Job job = {.seed = 1, .inference.stay = NAN};
    Inference *inference = &job.inference;
    const Option options[] = {
        {"model", "FILE", "a model.safetensors, from any spec over these symbols",
         .text = &inference->model_path},
        {"data", "FILE.csv", "labelled sequences; without it, a drawn test set",
         .text = &inference->data},
        assume_accepted_option(&job.assume_accepted),
        stay_option(&inference->stay),
        {"json", NULL, "print the result as one JSON object", .flag = &job.json},
        {"seed", "N", "decides the drawing (default 1)", .count = &job.seed, .most = INT64_MAX},
        {0},
    };
    CommandLine line = {
        .usage = "TRAINER eval --model FILE [--data FILE.csv] [options]",
        .summary = "Scores a saved model: on sequences, and on the steps that have labels.",
        .examples =
            "./trainer eval --model run/model.safetensors --data test.csv\n"
            "./trainer eval --model run/model.safetensors --images mnist --lengths 50..100\n",
        .tables = {options, source_option_table(&inference->source_options),
                   draw_option_table(&job.draw), compute_option_table(&inference->compute)},
    };
    bool ok = options_parse(&line, argc, argv, error) && run(&job, context, error);
    inference_free(inference);
    return ok ? STATUS_OK : error->status;
}
