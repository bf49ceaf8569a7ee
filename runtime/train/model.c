#include "train/model.h"

#include "data/automaton.h"
#include "nn/activation.h"

#include <math.h>

enum { LSTM_UNITS = 6, MEASURED_PIXELS = 1 << 21 };

bool model_init(Model *model, const ltlfc_spec *spec, Shape shape, PixelScale pixels, HeadKind head,
                Error *error) {
    *model = (Model){.spec = spec, .shape = shape, .pixels = pixels, .head = head};
    if (!check_symbols(spec, error))
        return false;
    model->lstm = (Lstm){spec->automaton.width, LSTM_UNITS, 2};
    model->nets = allocate(spec->classifier_count, sizeof *model->nets);
    model->offsets = allocate(spec->classifier_count + 1, sizeof *model->offsets);
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        model->nets[c] = net_new(spec->net, shape, spec->classifiers[c].symbol_count, error);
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

PixelScale measure_pixels(const Dataset *data) {
    size_t bytes = shape_size(data->shape), samples = MEASURED_PIXELS / bytes + 16;
    if (samples > data->frames.count)
        samples = data->frames.count;
    uint64_t sum = 0, squares = 0;
    for (size_t i = 0; i < samples; i++) {
        uint32_t image = data->frames.items[i * data->frames.count / samples];
        const uint8_t *pixels = data->images.items[image];
        for (size_t k = 0; k < bytes; k++) {
            sum += pixels[k];
            squares += (uint64_t)pixels[k] * pixels[k];
        }
    }
    double count = fmax(1, (double)(samples * bytes)), mean = (double)sum / count;
    double variance = (double)squares / count - mean * mean;
    return (PixelScale){(float)mean, (float)(1 / sqrt(fmax(variance, 1)))};
}

void classifier_activate(const ltlfc_classifier *classifier, float *values, size_t rows) {
    size_t symbols = classifier->symbol_count;
    (classifier->exclusive ? softmax_forward : sigmoid_forward)(values, rows, symbols, values);
    float least = classifier->exclusive ? 1e-9f : 0x1p-23f;
    float most = classifier->exclusive ? 1 : 1 - least;
    for (size_t i = 0; i < rows * symbols; i++) /* lets NAN through, to be found in the loss */
        values[i] = values[i] < least ? least : values[i] > most ? most : values[i];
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
