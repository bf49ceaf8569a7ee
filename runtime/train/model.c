#include "train/model.h"

#include "data/automaton.h"
#include "data/standard.h"
#include "nn/activation.h"
#include "train/terms.h"

enum { LSTM_UNITS = 6, LONGEST_WAVEFORM = 1024 };

void preprocessing_free(Preprocessing *input) {
    input_source_free(&input->source);
    standard_free(&input->format);
}

/* Dense windows are told apart by where things lie in them, which a global mean forgets. NULL
 * leaves the choice to the shape. */
static const char *net_for_windows(Windowing windowing) {
    return windows_are_dense(windowing) && windowing.window <= LONGEST_WAVEFORM ? "waveform" : NULL;
}

bool model_init(Model *model, const ltlfc_spec *spec, const Preprocessing *input, const char *net,
                HeadKind head, Error *error) {
    Shape shape = input->shape;
    *model = (Model){.spec = spec, .head = head};
    model->input = (Preprocessing){input_source_copy(&input->source), shape,
                                   standard_copy(input->format, shape)};
    if (!check_symbols(spec, error))
        return false;
    ltlfc_net design = *spec->net;
    if (!design.description)
        design.description = net ? net : net_for_windows(input->source.windowing);
    model->lstm = (Lstm){spec->automaton.width, LSTM_UNITS, 2};
    model->nets = allocate(spec->classifier_count, sizeof *model->nets);
    model->offsets = allocate(spec->classifier_count + 1, sizeof *model->offsets);
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        model->nets[c] = net_new(&design, shape, spec->classifiers[c].symbol_count, error);
        if (!model->nets[c])
            return false;
        model->parameter_count += net_parameter_count(model->nets[c]);
        model->offsets[c + 1] = model->parameter_count;
    }
    if (head == HEAD_LSTM)
        model->parameter_count += lstm_parameter_count(model->lstm);
    model->parameters = allocate_large(model->parameter_count, sizeof(float), "the model", error);
    return model->parameters != NULL;
}

void model_free(Model *model) {
    for (uint32_t c = 0; model->nets && c < model->spec->classifier_count; c++)
        net_free(model->nets[c]);
    preprocessing_free(&model->input);
    free(model->nets);
    free(model->offsets);
    free(model->parameters);
    *model = (Model){0};
}

void model_randomise(const Model *model, float *parameters, Random *random) {
    uint32_t count = model->spec->classifier_count;
    for (uint32_t c = 0; c < count; c++)
        net_initialise(model->nets[c], parameters + model->offsets[c], random);
    if (model->head == HEAD_LSTM)
        lstm_initialise(model->lstm, parameters + model->offsets[count], random);
}

void classifier_activate(const ltlfc_classifier *classifier, float *values, size_t rows) {
    size_t symbols = classifier->symbol_count;
    (classifier->exclusive ? softmax_forward : sigmoid_forward)(values, rows, symbols, values);
    for (size_t i = 0; i < rows * symbols; i++)
        values[i] = term_clamp(classifier->exclusive, values[i]);
}

Reading classifier_decode(const ltlfc_classifier *classifier, const float *probs) {
    Reading reading = 0;
    for (uint32_t k = 0; k < classifier->symbol_count; k++) {
        if (!classifier->exclusive)
            reading |= (Reading)(probs[k] > 0.5f) << k;
        else if (probs[k] > probs[reading])
            reading = k;
    }
    return reading;
}
