#include "commands/commands.h"
#include "data/draw.h"
#include "data/table.h"
#include "train/model_file.h"
#include "train/results.h"

typedef struct {
    const char *model_path, *data;
    bool json;
    uint64_t seed;
    DrawOptions draw;
    Compute compute;
    Model model;
    TestSet test;
    Predictions predictions;
} Job;

static bool load_test_set(Job *job, const ltlfc_spec *spec, Error *error) {
    if (job->data && job->draw.given)
        return fail(error, STATUS_INPUT,
                    "--data has its own sequences: drop the options that draw them");
    if (job->data)
        return table_read(spec, job->data, (TableOptions){.shape = job->model.shape}, &job->test,
                          NULL, error);
    if (!job->draw.images)
        fputs("the images are synthetic: built-in drawn shapes (--data takes your own)\n", stderr);
    Dataset unused = {0};
    job->draw.sequences = 1; /* the test set does not depend on the training set */
    bool ok = draw_sets(spec, &job->draw, job->seed, &unused, NULL, &job->test, error);
    dataset_free(&unused);
    return ok && model_fits(&job->model, job->test.data.shape, job->model_path, error);
}

static bool run(Job *job, const ltlfc_spec *spec, Error *error) {
    const TestSet *test = &job->test;
    if (!model_load(&job->model, spec, job->model_path, error) ||
        !load_test_set(job, spec, error) || !compute_begin(&job->compute, spec, error) ||
        !predict(&job->model, &job->compute, &test->data, &test->truth, &job->predictions, error))
        return false;
    Accuracy accuracy = score_accuracy(&job->predictions, test);
    size_t sequences = test->data.sequences.count, images = test->truth.count;
    if (!job->json) {
        accuracy_print(accuracy);
        printf("on %zu sequence%s and %zu labelled image%s\n", sequences, plural(sequences), images,
               plural(images));
        return true;
    }
    json_t *result = accuracy_json(accuracy);
    json_object_update_new(result, json_pack("{s:I, s:I}", "test_sequences", (json_int_t)sequences,
                                             "test_images", (json_int_t)images));
    json_print(result);
    return true;
}

Status eval_command(const void *context, int argc, char **argv, Error *error) {
    Job job = {.seed = 1};
    const Option options[] = {
        {"model", "FILE", "a model.safetensors, from any spec over these symbols",
         .text = &job.model_path},
        {"data", "FILE.csv", "labelled sequences; without it, a drawn test set", .text = &job.data},
        {"json", NULL, "print the result as one JSON object", .flag = &job.json},
        {"seed", "N", "decides the drawing (default 1)", .count = &job.seed, .most = INT64_MAX},
        {0},
    };
    CommandLine line = {
        .usage = "TRAINER eval --model FILE [--data FILE.csv] [options]",
        .summary = "Scores a saved model: on sequences, and on the images that have labels.",
        .examples =
            "./trainer eval --model run/model.safetensors --data test.csv\n"
            "./trainer eval --model run/model.safetensors --images mnist --lengths 50..100\n",
        .tables = {options, draw_option_table(&job.draw), compute_option_table(&job.compute)},
    };
    bool ok = options_parse(&line, argc, argv, error) && run(&job, context, error);
    predictions_free(&job.predictions);
    compute_end(&job.compute);
    test_set_free(&job.test);
    model_free(&job.model);
    return ok ? STATUS_OK : error->status;
}
