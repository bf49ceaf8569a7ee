#include "train/predict.h"

#include "train/head.h"

#include <math.h>
#include <string.h>

enum { IMAGES_AT_ONCE = 64 };

/* Shares take turns at blocks of the work, and each block's results have their own place. */
typedef struct {
    const Model *model;
    const Dataset *data;
    size_t shares;
    Predictions *predictions;
    uint32_t classifier;
    VEC(uint32_t) images;
    NetWorkspace *workspaces[MAX_THREADS];
    Head *heads;
} Job;

static void list_images(Job *job, const ImageLabels *labelled) {
    const ltlfc_spec *spec = job->model->spec;
    const Dataset *data = job->data;
    bool *shown = allocate(data->images.count, sizeof *shown);
    for (size_t frame = 0; frame < data->frames.count; frame++)
        if (spec->streams[frame % spec->stream_count].classifier == job->classifier)
            shown[data->frames.items[frame]] = true;
    for (size_t i = 0; labelled && i < labelled->count; i++)
        if (labelled->items[i].classifier == job->classifier)
            shown[labelled->items[i].image] = true;
    job->images.count = 0;
    for (uint32_t image = 0; image < data->images.count; image++)
        if (shown[image])
            VEC_PUSH(job->images, image);
    free(shown);
}

static void classify_share(void *context, size_t share) {
    const Job *job = context;
    const Model *model = job->model;
    const ltlfc_classifier *classifier = &model->spec->classifiers[job->classifier];
    size_t symbols = classifier->symbol_count;
    float *probs = allocate(IMAGES_AT_ONCE * symbols, sizeof *probs);
    for (size_t first = share * IMAGES_AT_ONCE; first < job->images.count;
         first += job->shares * IMAGES_AT_ONCE) {
        const uint32_t *images = job->images.items + first;
        const uint8_t *pixels[IMAGES_AT_ONCE];
        size_t count = 0;
        for (; count < IMAGES_AT_ONCE && first + count < job->images.count; count++)
            pixels[count] = job->data->images.items[images[count]];
        net_forward(job->workspaces[share], model->parameters + model->offsets[job->classifier],
                    pixels, count, model->pixels, probs);
        classifier_activate(classifier, probs, count);
        for (size_t i = 0; i < count; i++)
            memcpy(job->predictions->symbols[job->classifier] + images[i] * symbols,
                   probs + i * symbols, symbols * sizeof *probs);
    }
    free(probs);
}

static bool classify_images(Job *job, ThreadPool *pool, Error *error) {
    size_t symbols = job->model->spec->classifiers[job->classifier].symbol_count, made = 0;
    float *table =
        allocate_large(job->data->images.count * symbols, sizeof *table, "predictions", error);
    job->predictions->symbols[job->classifier] = table;
    bool ok = table != NULL;
    while (ok && made < job->shares) {
        job->workspaces[made] = net_workspace_new(job->model->nets[job->classifier], 1, error);
        ok = job->workspaces[made] != NULL;
        made += ok;
    }
    if (ok)
        thread_pool_run(pool, classify_share, job);
    while (made > 0)
        net_workspace_free(job->workspaces[--made]);
    return ok;
}

static void judge_share(void *context, size_t share) {
    const Job *job = context;
    const Dataset *data = job->data;
    Head *head = &job->heads[share];
    for (size_t first = share * HEAD_BATCH; first < data->sequences.count;
         first += job->shares * HEAD_BATCH) {
        size_t left = data->sequences.count - first;
        HeadBatch batch = {data->sequences.items + first, left < HEAD_BATCH ? left : HEAD_BATCH,
                           data->frames.items};
        head_forward(head, job->model->parameters, batch, job->predictions->symbols);
        for (size_t i = 0; i < batch.count; i++)
            job->predictions->acceptance[first + i] = fminf(1, expf(head->log_probs[2 * i + 1]));
    }
}

static bool judge_sequences(Job *job, const Compute *compute, Error *error) {
    job->heads = allocate(job->shares, sizeof *job->heads);
    bool ok = true;
    for (size_t share = 0; ok && share < job->shares; share++)
        if (share * HEAD_BATCH < job->data->sequences.count)
            ok = head_init(&job->heads[share], job->model, &compute->engine, job->data, error);
    if (ok)
        thread_pool_run(compute->pool, judge_share, job);
    for (size_t share = 0; share < job->shares; share++)
        head_free(&job->heads[share]);
    free(job->heads);
    return ok;
}

bool predict(const Model *model, const Compute *compute, const Dataset *data,
             const ImageLabels *labelled, Predictions *predictions, Error *error) {
    const ltlfc_spec *spec = model->spec;
    *predictions = (Predictions){
        .spec = spec,
        .acceptance = allocate(data->sequences.count, sizeof *predictions->acceptance),
        .symbols = allocate(spec->classifier_count, sizeof *predictions->symbols),
    };
    Job job = {
        .model = model, .data = data, .shares = compute->threads, .predictions = predictions};
    bool ok = true;
    for (; ok && job.classifier < spec->classifier_count; job.classifier++) {
        list_images(&job, labelled);
        ok = classify_images(&job, compute->pool, error);
    }
    free(job.images.items);
    return ok && judge_sequences(&job, compute, error);
}

void predictions_free(Predictions *predictions) {
    for (uint32_t c = 0; predictions->symbols && c < predictions->spec->classifier_count; c++)
        free(predictions->symbols[c]);
    free(predictions->symbols);
    free(predictions->acceptance);
    *predictions = (Predictions){0};
}
