#include "train/predict.h"

#include "data/automaton.h"
#include "train/head.h"

#include <math.h>
#include <string.h>

enum { IMAGES_AT_ONCE = 64 };

/* Shares take turns at blocks of the work, and each block's results have their own place. */
typedef struct {
    const Model *model;
    const Dataset *data;
    Request request;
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
        const void *inputs[IMAGES_AT_ONCE];
        size_t count = 0;
        for (; count < IMAGES_AT_ONCE && first + count < job->images.count; count++)
            inputs[count] = job->data->images.items[images[count]];
        net_run(job->workspaces[share], model->parameters + model->offsets[job->classifier],
                (NetBatch){.inputs = inputs, .count = count, .format = model->input.format}, probs);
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

static void keep_readings(const Job *job, const Head *head) {
    const ltlfc_spec *spec = job->model->spec;
    size_t width = spec->automaton.width;
    for (size_t i = 0; i < head->count; i++) {
        Sequence sequence = head->strands[i].sequence;
        size_t first = sequence.first / spec->stream_count;
        memcpy(job->predictions->columns + first * width, head->probs + i * head->steps * width,
               sequence.length * width * sizeof(float));
        for (size_t t = 0; t < sequence.length; t++)
            job->predictions->so_far[first + t] =
                fminf(1, expf(head->result[2 * (i * head->steps + t) + 1]));
        for (uint32_t f = 0; f < sequence.length * spec->stream_count; f++)
            job->predictions->readings[sequence.first + f] = predicted_reading(
                job->predictions, f % spec->stream_count, head->strands[i].rows[f]);
    }
}

static void keep_trace(const Job *job, const Head *head, size_t i) {
    const ltlfc_spec *spec = job->model->spec;
    const ltlfc_automaton *automaton = &spec->automaton;
    Sequence sequence = head->strands[i].sequence;
    size_t first = sequence.first / spec->stream_count;
    memcpy(job->predictions->columns + first * automaton->width,
           head->result + i * head->steps * automaton->width,
           (size_t)sequence.length * automaton->width * sizeof(float));
    Reading *readings = job->predictions->readings + sequence.first;
    for (uint32_t t = 0, state = 0; t < sequence.length; t++) {
        const uint32_t *values =
            (const uint32_t *)head->values + (i * head->steps + t) * automaton->variable_count;
        state = automaton_step(automaton, state, values);
        job->predictions->so_far[first + t] = automaton->accepting[state];
        for (uint32_t s = 0; s < spec->stream_count; s++)
            *readings++ = stream_reading(spec, s, values);
    }
}

static void follow_steps(const Job *job, Head *head, size_t first) {
    head_ask(head, LTLFC_PREFIXES);
    keep_readings(job, head);
    if (job->request.condition == GIVEN_NOTHING)
        return;
    if (job->request.condition == GIVEN_ACCEPTANCE)
        memset(head->outcomes, 1, head->count);
    head_ask(head, LTLFC_DECODE);
    head_ask(head, LTLFC_POSTERIOR);
    for (size_t i = 0; i < head->count; i++) {
        bool impossible =
            head->values[i * head->steps * job->model->spec->automaton.variable_count] < 0;
        job->predictions->impossible[first + i] = impossible;
        if (!impossible)
            keep_trace(job, head, i);
    }
}

static void judge_share(void *context, size_t share) {
    const Job *job = context;
    const Dataset *data = job->data;
    Head *head = &job->heads[share];
    size_t most = job->heads[0].setup.most_sequences;
    for (size_t first = share * most; first < data->sequences.count; first += job->shares * most) {
        Strand strands[HEAD_BATCH];
        size_t count = 0;
        for (; count < most && first + count < data->sequences.count; count++) {
            Sequence sequence = data->sequences.items[first + count];
            strands[count] = (Strand){sequence, data->frames.items + sequence.first};
        }
        head_load(head, strands, count, job->predictions->symbols);
        head_judge(head, job->model->parameters);
        memcpy(job->predictions->log_probs + 2 * first, head->log_probs, 2 * count * sizeof(float));
        if (job->request.steps)
            follow_steps(job, head, first);
    }
}

static bool judge_sequences(Job *job, const Compute *compute, Error *error) {
    bool conditioned = job->request.steps && job->request.condition != GIVEN_NOTHING;
    HeadSetup setup = {.model = job->model,
                       .engine = &compute->engine,
                       .data = job->data,
                       .most_sequences = job->data->sequences.count,
                       .stay = job->request.stay,
                       .asks = {[LTLFC_PREFIXES] = job->request.steps,
                                [LTLFC_POSTERIOR] = conditioned,
                                [LTLFC_DECODE] = conditioned}};
    job->heads = allocate(job->shares, sizeof *job->heads);
    bool ok = true;
    for (size_t share = 0; ok && share < job->shares; share++)
        if (share == 0 || share * job->heads[0].setup.most_sequences < job->data->sequences.count)
            ok = head_init(&job->heads[share], setup, error);
    if (ok)
        thread_pool_run(compute->pool, judge_share, job);
    for (size_t share = 0; share < job->shares; share++)
        head_free(&job->heads[share]);
    free(job->heads);
    return ok;
}

static bool allocate_steps(const Dataset *data, Predictions *predictions, Error *error) {
    const ltlfc_spec *spec = predictions->spec;
    size_t steps = data->frames.count / spec->stream_count;
    predictions->columns =
        allocate_large(steps * spec->automaton.width, sizeof(float), "predictions", error);
    predictions->readings =
        allocate_large(data->frames.count, sizeof(Reading), "predictions", error);
    predictions->so_far = allocate_large(steps, sizeof(float), "predictions", error);
    predictions->impossible = allocate(data->sequences.count, sizeof(bool));
    return predictions->columns && predictions->readings && predictions->so_far;
}

bool predict(const Model *model, const Compute *compute, const Dataset *data, Request request,
             Predictions *predictions, Error *error) {
    const ltlfc_spec *spec = model->spec;
    *predictions = (Predictions){
        .spec = spec,
        .log_probs = allocate(2 * data->sequences.count, sizeof *predictions->log_probs),
        .symbols = allocate(spec->classifier_count, sizeof *predictions->symbols),
    };
    Job job = {.model = model,
               .data = data,
               .request = request,
               .shares = compute->threads,
               .predictions = predictions};
    bool ok = !request.steps || allocate_steps(data, predictions, error);
    for (; ok && job.classifier < spec->classifier_count; job.classifier++) {
        list_images(&job, request.labelled);
        ok = classify_images(&job, compute->pool, error);
    }
    free(job.images.items);
    return ok && judge_sequences(&job, compute, error);
}

bool can_decode(const Model *model, const Compute *compute) {
    ltlfc_query query = {.question = LTLFC_POSTERIOR, .batch = 1, .steps = 1};
    return model->head == HEAD_AUTOMATON &&
           compute->engine.query_bytes(compute->engine.self, &query) > 0;
}

float predicted_acceptance(const Predictions *predictions, size_t sequence) {
    return fminf(1, expf(predictions->log_probs[2 * sequence + 1]));
}

Reading predicted_reading(const Predictions *predictions, uint32_t stream, uint32_t image) {
    const ltlfc_spec *spec = predictions->spec;
    const ltlfc_classifier *classifier = stream_classifier(spec, stream);
    const float *probs = predicted_symbols(predictions, spec->streams[stream].classifier, image);
    if (!classifier->exclusive)
        return classifier_decode(classifier, probs);
    Reading best = stream_symbol(spec, stream, 0);
    for (uint32_t k = 0; k < classifier->symbol_count; k++)
        if (spec->streams[stream].columns[k] != LTLFC_NO_COLUMN && probs[k] > probs[best])
            best = k;
    return best;
}

void predictions_free(Predictions *predictions) {
    for (uint32_t c = 0; predictions->symbols && c < predictions->spec->classifier_count; c++)
        free(predictions->symbols[c]);
    free(predictions->symbols);
    free(predictions->log_probs);
    free(predictions->columns);
    free(predictions->readings);
    free(predictions->so_far);
    free(predictions->impossible);
    *predictions = (Predictions){0};
}
