#include "commands/inference.h"

#include <math.h>

bool inference_open(Inference *job, Error *error) {
    if (!model_file_open(&job->file, job->model_path, error))
        return false;
    if (isnan(job->stay) && model_file_stay(&job->file) > 0)
        fprintf(stderr, "note: %s was trained with --stay %g, which applies here only if given\n",
                job->model_path, model_file_stay(&job->file));
    return stay_settle(&job->stay, error) &&
           source_choose(&job->source_options, &job->file.input.source, &job->source, error);
}

bool inference_read_table(Inference *job, const ltlfc_spec *spec, LabelPolicy labels,
                          Error *error) {
    Samples *images = &job->table.set.data.images;
    *images = model_file_samples(&job->file);
    return table_read(spec, job->data, &job->source, labels, &job->table, error) &&
           source_settle(&job->source_options, images, &job->source, error);
}

bool inference_make_model(Inference *job, const ltlfc_spec *spec, Error *error) {
    return model_restore(&job->model, spec, &job->file, &job->source, &job->table.set.data.images,
                         error) &&
           compute_begin(&job->compute, spec, error);
}

bool inference_run(Inference *job, Request request, Error *error) {
    if (job->model.head == HEAD_LSTM && (request.steps || job->stay > 0))
        return fail(error, STATUS_INPUT,
                    "--steps, --decode and --stay need the automaton, but %s has --head lstm",
                    job->model_path);
    request.stay = (float)job->stay;
    return predict(&job->model, &job->compute, &job->table.set.data, request, &job->predictions,
                   error);
}

void inference_free(Inference *job) {
    predictions_free(&job->predictions);
    compute_end(&job->compute);
    model_free(&job->model);
    table_free(&job->table);
    input_source_free(&job->source);
    model_file_close(&job->file);
}
