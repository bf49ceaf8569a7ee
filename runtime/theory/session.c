#include "theory/session.h"

#include "theory/saved.h"

/* Bytes that are not standardised run from 0 to 1. */
static void complete_formats(Data *data) {
    for (Domain *domain = data->domains; domain < data->domains + data->theory->domain_count;
         domain++)
        if (!domain->standardised)
            domain->format = (InputFormat){domain->samples.floats, {0, 1.0f / UINT8_MAX}, NULL};
}

static bool load_data(Data *data, const SessionOptions *options, Error *error) {
    if (options->hold_out > 0 && options->request.files[PART_OF_TEST].count > 0)
        return fail(error, STATUS_INPUT, "give --test or --hold-out, not both");
    if (!data_load(data, &options->request, error) ||
        (options->hold_out > 0 && !data_hold_out(data, options->hold_out, options->seed, error)))
        return false;
    if (!options->model)
        data_standardise(data);
    complete_formats(data);
    return true;
}

bool session_open(Session *session, const ltlfc_theory *theory, const SessionOptions *options,
                  Error *error) {
    TensorFile model = {0};
    *session = (Session){0};
    data_init(&session->data, theory);
    bool ok = (!options->model || (theory_open(&model, options->model, error) &&
                                   theory_load_inputs(&session->data, &model, error))) &&
              load_data(&session->data, options, error) &&
              weights_init(&session->weights, &session->data, error) &&
              (!options->model || theory_load_weights(&session->weights, &model, error));
    tensor_file_free(&model);
    if (ok && !options->model)
        weights_randomise(&session->weights, options->seed);
    size_t threads = options->threads ? options->threads : default_thread_count();
    if (ok)
        world_init(&session->world, &session->data, &session->weights,
                   threads < MAX_THREADS ? threads : MAX_THREADS);
    return ok;
}

void session_close(Session *session) {
    world_free(&session->world);
    weights_free(&session->weights);
    data_free(&session->data);
}
