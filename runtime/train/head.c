#include "train/head.h"

#include "data/automaton.h"

#include <math.h>

bool head_init(Head *head, const Model *model, const ltlfc_engine *engine, const Dataset *data,
               Error *error) {
    *head = (Head){.model = model, .engine = engine};
    size_t steps = dataset_longest(data);
    size_t batch = data->sequences.count < HEAD_BATCH ? data->sequences.count : HEAD_BATCH;
    size_t floats = batch * steps * model->spec->automaton.width;
    size_t bytes = model->head == HEAD_LSTM
                       ? batch * lstm_workspace_floats(model->lstm, steps) * sizeof(float)
                       : engine->workspace_bytes(engine->self, batch, steps);
    head->probs = allocate_large(2 * floats, sizeof(float), "a batch of sequences", error);
    if (!head->probs)
        return false;
    head->grad_probs = head->probs + floats;
    head->workspace = allocate_large(bytes, 1, "the automaton's states over a batch", error);
    return head->workspace != NULL;
}

void head_free(Head *head) {
    free(head->probs);
    free(head->workspace);
}

static size_t sequence_offset(const Head *head, size_t sequence) {
    return sequence * head->steps * head->model->spec->automaton.width;
}

/* Copies between the classifiers' tables and the padded steps, one way or the other. */
static inline void copy_frames(const Head *head, float *const *tables, float *padded, bool pad) {
    const ltlfc_spec *spec = head->model->spec;
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        const uint32_t *columns = spec->streams[s].columns;
        size_t symbols = stream_classifier(spec, s)->symbol_count;
        for (size_t i = 0; i < head->batch.count; i++) {
            const Sequence *sequence = &head->batch.sequences[i];
            const uint32_t *rows = head->batch.rows + sequence->first + s;
            float *step = padded + sequence_offset(head, i);
            for (size_t t = 0; t < sequence->length; t++, step += spec->automaton.width) {
                float *row =
                    tables[spec->streams[s].classifier] + rows[t * spec->stream_count] * symbols;
                for (size_t k = 0; k < symbols; k++) {
                    if (pad)
                        step[columns[k]] = row[k];
                    else
                        row[k] = step[columns[k]];
                }
            }
        }
    }
}

static float *lstm_workspace(const Head *head, size_t sequence) {
    size_t floats = lstm_workspace_floats(head->model->lstm, head->steps);
    return (float *)head->workspace + sequence * floats;
}

static void baseline_forward(Head *head, const float *parameters) {
    const Model *model = head->model;
    parameters += model->offsets[model->spec->classifier_count];
    for (size_t i = 0; i < head->batch.count; i++) {
        float *logits = head->log_probs + 2 * i;
        lstm_forward(model->lstm, parameters, head->probs + sequence_offset(head, i),
                     (size_t)head->lengths[i], logits, lstm_workspace(head, i));
        float log_sum = fmaxf(logits[0], logits[1]) + log1pf(expf(-fabsf(logits[0] - logits[1])));
        logits[0] -= log_sum;
        logits[1] -= log_sum;
    }
}

static void baseline_backward(Head *head, const float *parameters, float *gradient) {
    const Model *model = head->model;
    size_t offset = model->offsets[model->spec->classifier_count];
    for (size_t i = 0; i < head->batch.count; i++) {
        const float *grad = head->grad_log_probs + 2 * i;
        float grad_logits[2];
        for (size_t label = 0; label < 2; label++)
            grad_logits[label] =
                grad[label] - expf(head->log_probs[2 * i + label]) * (grad[0] + grad[1]);
        size_t at = sequence_offset(head, i);
        lstm_backward(model->lstm, parameters + offset, head->probs + at, (size_t)head->lengths[i],
                      grad_logits, gradient + offset, head->grad_probs + at,
                      lstm_workspace(head, i));
    }
}

void head_forward(Head *head, const float *parameters, HeadBatch batch, float *const *tables) {
    head->batch = batch;
    head->steps = 0;
    for (size_t i = 0; i < batch.count; i++) {
        head->lengths[i] = (int32_t)batch.sequences[i].length;
        if (batch.sequences[i].length > head->steps)
            head->steps = batch.sequences[i].length;
    }
    copy_frames(head, tables, head->probs, true);
    if (head->model->head == HEAD_LSTM)
        baseline_forward(head, parameters);
    else
        head->engine->forward(head->engine->self, head->probs, head->lengths, batch.count,
                              head->steps, head->log_probs, head->workspace);
}

void head_backward(Head *head, const float *parameters, float *const *grad_tables,
                   float *gradient) {
    if (head->model->head == HEAD_LSTM)
        baseline_backward(head, parameters, gradient);
    else
        head->engine->backward(head->engine->self, head->probs, head->lengths, head->batch.count,
                               head->steps, head->grad_log_probs, head->grad_probs,
                               head->workspace);
    copy_frames(head, grad_tables, head->grad_probs, false);
}
