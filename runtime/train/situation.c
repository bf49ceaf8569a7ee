#include "train/situation.h"

#include "base/compare.h"
#include "data/automaton.h"
#include "train/predict.h"

enum { LONG_SEQUENCE = 64, ENOUGH_TO_HOLD_BACK = 200, TEACHING_LABELS = 5 /* a symbol */ };

static const double RARE_LABEL = 0.02, NEARLY_EVERY_FRAME = 0.9;

static size_t count_known(const Dataset *data, const ltlfc_spec *spec) {
    uint32_t *known = labels_by_frame(data, &data->labels, spec);
    size_t count = 0;
    for (size_t frame = 0; frame < data->frames.count; frame++)
        count += known[frame] != NO_LABEL;
    free(known);
    return count;
}

Situation situation_of(const Model *model, const Dataset *data, const Compute *compute) {
    const ltlfc_spec *spec = model->spec;
    Situation situation = {
        .sequences = data->sequences.count,
        .steps = data->frames.count / spec->stream_count,
        .frames = data->frames.count,
        .known_frames = data->labels.count ? count_known(data, spec) : 0,
        .labels = data->labels.count,
        .images = is_image(data->images.shape, data->images.floats),
        .bytes = !data->images.floats,
        .windows = data->images.shape.height == 1 && data->images.shape.width > 1,
        .dense = windows_are_dense(model->input.source.windowing),
        .symbols = symbols_before(spec, spec->classifier_count),
        .givens = spec->given_count > 0,
        .can_align = can_decode(model, compute),
    };
    for (size_t i = 0; i < data->sequences.count; i++) {
        Sequence sequence = data->sequences.items[i];
        situation.accepted += !sequence.unlabelled && sequence.accepted;
        situation.rejected += !sequence.unlabelled && !sequence.accepted;
    }
    for (size_t i = 0; i < data->marks.count; i++)
        situation.marks +=
            (data->marks.items[i].verdict != NO_LABEL) + (data->marks.items[i].state != NO_LABEL);
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        const ltlfc_classifier *classifier = &spec->classifiers[c];
        situation.parameters = larger(situation.parameters, net_parameter_count(model->nets[c]));
        situation.most_symbols =
            larger(situation.most_symbols, classifier->exclusive ? classifier->symbol_count : 2);
    }
    return situation;
}

bool mostly_labelled(const Situation *situation, bool accepted) {
    size_t others = accepted ? situation->rejected : situation->accepted;
    return (double)others < RARE_LABEL * (double)(situation->accepted + situation->rejected);
}

bool is_supervised(const Situation *situation) {
    return (double)situation->known_frames >= NEARLY_EVERY_FRAME * (double)situation->frames;
}

bool has_teaching_labels(const Situation *situation) {
    return situation->labels >= TEACHING_LABELS * situation->symbols;
}

bool can_hold_back(const Situation *situation) {
    return situation->accepted + situation->rejected >= ENOUGH_TO_HOLD_BACK;
}

bool has_long_sequences(const Situation *situation) {
    return situation->steps >= LONG_SEQUENCE * situation->sequences;
}
