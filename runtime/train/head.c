#include "train/head.h"

#include "base/compare.h"
#include "data/automaton.h"
#include "train/terms.h"

#include <string.h>

/* Long sequences go a few at a time: the automaton keeps every state at every step. */
enum { STEPS_AT_ONCE = 8192 };

static bool measure_workspace(const HeadSetup *setup, size_t steps, size_t *bytes, Error *error) {
    const Model *model = setup->model;
    *bytes = model->head == HEAD_LSTM
                 ? setup->most_sequences * lstm_workspace_floats(model->lstm, steps) * sizeof(float)
                 : 0;
    for (int question = LTLFC_OUTCOME; question <= LTLFC_SAMPLE; question++) {
        ltlfc_query query = {.question = (ltlfc_question)question,
                             .stay = setup->stay,
                             .batch = setup->most_sequences,
                             .steps = steps};
        if (question != LTLFC_OUTCOME && !setup->asks[question])
            continue;
        size_t needed = setup->engine->query_bytes(setup->engine->self, &query);
        if (needed == 0 && strcmp(model->spec->semantics, "exact") != 0)
            return fail(error, STATUS_INPUT,
                        "--stay, --alignment and --decode need the exact semantics, but this "
                        "trainer was built with --semantics %s",
                        model->spec->semantics);
        if (needed == 0)
            return fail(error, STATUS_LIMIT,
                        "the spec has too many states and symbols for --stay, which follows every "
                        "pair of them");
        *bytes = larger(*bytes, needed);
    }
    return true;
}

bool head_init(Head *head, HeadSetup setup, Error *error) {
    const ltlfc_automaton *automaton = &setup.model->spec->automaton;
    size_t longest = larger(1, dataset_longest(setup.data)), bytes;
    size_t most = STEPS_AT_ONCE / longest < HEAD_BATCH ? STEPS_AT_ONCE / longest : HEAD_BATCH;
    setup.most_sequences = larger(1, most < setup.most_sequences ? most : setup.most_sequences);
    *head = (Head){.setup = setup};
    size_t steps = setup.most_sequences * longest, columns = steps * automaton->width;
    size_t results = steps * larger(larger(2, automaton->width),
                                    setup.asks[LTLFC_STATES] * automaton->state_count);
    if (!measure_workspace(&setup, longest, &bytes, error))
        return false;
    head->probs = allocate_large(3 * columns + 2 * results, sizeof(float), "a batch", error);
    head->values = allocate_large(setup.asks[LTLFC_DECODE] * steps * automaton->variable_count,
                                  sizeof *head->values, "a batch", error);
    head->workspace = allocate_large(bytes, 1, "the automaton's states over a batch", error);
    if (!head->probs || !head->values || !head->workspace)
        return false;
    head->grad_probs = head->probs + columns;
    head->spare = head->grad_probs + columns;
    head->result = head->spare + columns;
    head->grad_result = head->result + results;
    return true;
}

void head_free(Head *head) {
    free(head->probs);
    free(head->values);
    free(head->workspace);
}

static size_t step_offset(const Head *head, size_t sequence, size_t step) {
    return (sequence * head->steps + step) * head->setup.model->spec->automaton.width;
}

static void fill_givens(const ltlfc_spec *spec, const uint32_t *values, float *step) {
    for (uint32_t g = 0; g < spec->given_count; g++) {
        const ltlfc_variable *variable = &spec->automaton.variables[spec->givens[g].variable];
        for (uint32_t value = variable->boolean; value < variable->size; value++)
            step[variable->column + value - variable->boolean] = value == values[g];
    }
}

static void fill_columns(const Head *head, float *const *tables, float *columns) {
    const ltlfc_spec *spec = head->setup.model->spec;
    for (size_t i = 0; i < head->count; i++) {
        const uint32_t *rows = head->strands[i].rows;
        size_t first_step = head->strands[i].sequence.first / spec->stream_count;
        for (size_t t = 0; t < head->strands[i].sequence.length; t++) {
            float *step = columns + step_offset(head, i, t);
            for (uint32_t s = 0; s < spec->stream_count; s++) {
                const ltlfc_stream *stream = &spec->streams[s];
                uint32_t symbols = stream_classifier(spec, s)->symbol_count;
                term_fill_columns(symbols, stream->columns,
                                  tables[stream->classifier] + (size_t)*rows++ * symbols, step);
            }
            if (spec->given_count > 0)
                fill_givens(spec,
                            head->setup.data->givens.items + (first_step + t) * spec->given_count,
                            step);
        }
    }
}

void head_load(Head *head, const Strand *strands, size_t count, float *const *tables) {
    head->strands = strands;
    head->count = count;
    head->steps = 0;
    for (size_t i = 0; i < count; i++) {
        Sequence sequence = strands[i].sequence;
        head->lengths[i] = (int32_t)sequence.length;
        head->outcomes[i] = sequence.accepted || sequence.unlabelled;
        head->steps = larger(head->steps, sequence.length);
    }
    fill_columns(head, tables, head->probs);
}

void head_unload(const Head *head, float *const *tables, float *const *grad_tables) {
    const ltlfc_spec *spec = head->setup.model->spec;
    for (size_t i = 0; i < head->count; i++) {
        const uint32_t *rows = head->strands[i].rows;
        for (size_t t = 0; t < head->strands[i].sequence.length; t++) {
            size_t step = step_offset(head, i, t);
            for (uint32_t s = 0; s < spec->stream_count; s++) {
                uint32_t c = spec->streams[s].classifier;
                size_t at = (size_t)*rows++ * spec->classifiers[c].symbol_count;
                term_unload_columns(spec->classifiers[c].symbol_count, spec->streams[s].columns,
                                    tables[c] + at, head->probs + step, head->grad_probs + step,
                                    grad_tables[c] + at);
            }
        }
    }
}

static float *lstm_workspace(const Head *head, size_t sequence) {
    size_t floats = lstm_workspace_floats(head->setup.model->lstm, head->steps);
    return (float *)head->workspace + sequence * floats;
}

static void baseline_forward(Head *head, const float *parameters) {
    const Model *model = head->setup.model;
    parameters += model->offsets[model->spec->classifier_count];
    for (size_t i = 0; i < head->count; i++) {
        float *logits = head->log_probs + 2 * i;
        lstm_forward(model->lstm, parameters, head->probs + step_offset(head, i, 0),
                     (size_t)head->lengths[i], logits, lstm_workspace(head, i));
        float log_sum = fmaxf(logits[0], logits[1]) + log1pf(expf(-fabsf(logits[0] - logits[1])));
        logits[0] -= log_sum;
        logits[1] -= log_sum;
    }
}

static void baseline_backward(Head *head, const float *parameters, float *gradient) {
    const Model *model = head->setup.model;
    size_t offset = model->offsets[model->spec->classifier_count];
    for (size_t i = 0; i < head->count; i++) {
        const float *grad = head->grad_log_probs + 2 * i;
        float grad_logits[2];
        for (size_t label = 0; label < 2; label++)
            grad_logits[label] =
                grad[label] - expf(head->log_probs[2 * i + label]) * (grad[0] + grad[1]);
        size_t at = step_offset(head, i, 0);
        lstm_backward(model->lstm, parameters + offset, head->probs + at, (size_t)head->lengths[i],
                      grad_logits, gradient + offset, head->grad_probs + at,
                      lstm_workspace(head, i));
    }
}

static ltlfc_query make_query(Head *head, ltlfc_question question) {
    bool outcome = question == LTLFC_OUTCOME;
    return (ltlfc_query){.question = question,
                         .inputs = LTLFC_PROBS,
                         .stay = head->setup.stay,
                         .batch = head->count,
                         .steps = head->steps,
                         .x = head->probs,
                         .lengths = head->lengths,
                         .accepted = head->outcomes,
                         .log_probs = outcome ? head->log_probs : NULL,
                         .result = head->result,
                         .values = head->values,
                         .grad_result = outcome ? head->grad_log_probs : head->grad_result,
                         .grad_x = outcome ? head->grad_probs : head->spare};
}

void head_ask(Head *head, ltlfc_question question) {
    ltlfc_query query = make_query(head, question);
    head->setup.engine->query(head->setup.engine->self, &query, head->workspace);
}

static void ask_gradient(Head *head, ltlfc_question question) {
    ltlfc_query query = make_query(head, question);
    head->setup.engine->query_gradient(head->setup.engine->self, &query, head->workspace);
}

void head_judge(Head *head, const float *parameters) {
    if (head->setup.model->head == HEAD_LSTM)
        baseline_forward(head, parameters);
    else
        head_ask(head, LTLFC_OUTCOME);
}

void head_judge_gradient(Head *head, const float *parameters, float *gradient) {
    if (head->setup.model->head == HEAD_LSTM)
        baseline_backward(head, parameters, gradient);
    else
        ask_gradient(head, LTLFC_OUTCOME);
}

/* Verdicts pick among the results of LTLFC_PREFIXES, and states among those of LTLFC_STATES. */
static double add_marks_of(Head *head, ltlfc_question question, float weight) {
    const ltlfc_spec *spec = head->setup.model->spec;
    size_t choices = question == LTLFC_STATES ? spec->automaton.state_count : 2;
    double loss = 0;
    head_ask(head, question);
    memset(head->grad_result, 0, head->count * head->steps * choices * sizeof(float));
    for (size_t i = 0; i < head->count; i++) {
        Sequence sequence = head->strands[i].sequence;
        const Mark *marks = head->setup.data->marks.items + sequence.first / spec->stream_count;
        for (size_t t = 0; t < sequence.length; t++) {
            uint32_t choice = question == LTLFC_STATES ? marks[t].state : marks[t].verdict;
            size_t at = (i * head->steps + t) * choices + choice;
            if (choice != NO_LABEL) {
                loss -= head->result[at];
                head->grad_result[at] = -weight;
            }
        }
    }
    ask_gradient(head, question);
    for (size_t i = 0; i < step_offset(head, head->count, 0); i++)
        head->grad_probs[i] += head->spare[i];
    return loss;
}

double head_add_marks(Head *head, float weight) {
    double loss = head->setup.asks[LTLFC_PREFIXES] ? add_marks_of(head, LTLFC_PREFIXES, weight) : 0;
    return loss + (head->setup.asks[LTLFC_STATES] ? add_marks_of(head, LTLFC_STATES, weight) : 0);
}

static void add_cross_entropy(const ltlfc_automaton *automaton, const float *probs,
                              const float *target, float weight, float *grad_probs) {
    for (uint32_t v = 0; v < automaton->variable_count; v++) {
        const ltlfc_variable *variable = &automaton->variables[v];
        uint32_t at = variable->column, end = at + variable->size - variable->boolean;
        for (; at < end && !variable->given; at++)
            grad_probs[at] += weight * term_alignment(variable->boolean, probs[at], target[at]);
    }
}

void head_add_alignment(Head *head, float *const *tempered_tables, float weight) {
    fill_columns(head, tempered_tables, head->spare);
    ltlfc_query query = make_query(head, LTLFC_POSTERIOR);
    query.x = head->spare;
    head->setup.engine->query(head->setup.engine->self, &query, head->workspace);
    for (size_t i = 0; i < head->count; i++) {
        Sequence sequence = head->strands[i].sequence;
        if (!term_aligns(sequence.accepted, sequence.unlabelled, head->setup.stay))
            continue;
        for (size_t t = 0; t < sequence.length; t++) {
            size_t at = step_offset(head, i, t);
            add_cross_entropy(&head->setup.model->spec->automaton, head->probs + at,
                              head->result + at, weight, head->grad_probs + at);
        }
    }
}
