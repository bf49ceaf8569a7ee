#include "train/score.h"

#include "data/automaton.h"
#include "train/terms.h"

#include <math.h>

static double share_of(size_t part, size_t whole) {
    return whole ? (double)part / (double)whole : NAN;
}

static Reading read_image(const Predictions *predictions, const ImageLabel *label) {
    return classifier_decode(&predictions->spec->classifiers[label->classifier],
                             predicted_symbols(predictions, label->classifier, label->image));
}

/* Whether a learner that follows the map would read `truth` as `predicted`. It may split symbols
 * that the map merges in any way. */
static bool follows_map(const ltlfc_classifier *classifier, const ltlfc_renaming *map,
                        Reading truth, Reading predicted) {
    if (classifier->exclusive)
        return map[predicted].symbol == map[map[truth].symbol].symbol;
    for (uint32_t k = 0; k < classifier->symbol_count; k++) {
        Reading expected = (truth >> map[k].symbol & 1) ^ (map[k].polarity == LTLFC_NEGATED);
        if (map[k].polarity != LTLFC_FREE && (predicted >> k & 1) != expected)
            return false;
    }
    return true;
}

/* The images that are right under a map, or with none, as declared. */
static size_t count_right(const ltlfc_spec *spec, const ImageLabels *truth,
                          const Reading *predicted, const ltlfc_renaming *map) {
    size_t right = 0;
    for (size_t i = 0; i < truth->count; i++) {
        const ImageLabel *label = &truth->items[i];
        right += map ? follows_map(&spec->classifiers[label->classifier],
                                   map + symbols_before(spec, label->classifier), label->reading,
                                   predicted[i])
                     : predicted[i] == label->reading;
    }
    return right;
}

Accuracy score_accuracy(const Predictions *predictions, const TestSet *test) {
    const ltlfc_spec *spec = predictions->spec;
    size_t sequences = 0, labelled = 0, count = test->truth.count;
    for (size_t i = 0; i < test->data.sequences.count; i++) {
        Sequence sequence = test->data.sequences.items[i];
        labelled += !sequence.unlabelled;
        sequences += !sequence.unlabelled &&
                     (predicted_acceptance(predictions, i) > 0.5f) == sequence.accepted;
    }
    Reading *predicted = allocate(count, sizeof *predicted);
    for (size_t i = 0; i < count; i++)
        predicted[i] = read_image(predictions, &test->truth.items[i]);
    size_t declared = count_right(spec, &test->truth, predicted, NULL), best = declared;
    size_t symbols = symbols_before(spec, spec->classifier_count);
    for (uint32_t m = 0; m < spec->map_count; m++) {
        size_t right = count_right(spec, &test->truth, predicted, spec->maps + m * symbols);
        best = right > best ? right : best;
    }
    free(predicted);
    return (Accuracy){.sequences = share_of(sequences, labelled),
                      .images = share_of(declared, count),
                      .images_up_to_maps = spec->map_count ? share_of(best, count) : NAN};
}

double score_decoded(const Predictions *predictions, const TestSet *test) {
    if (!predictions->readings)
        return NAN;
    uint32_t *known = labels_by_frame(&test->data, &test->truth, predictions->spec);
    size_t right = 0, count = 0;
    for (size_t i = 0; i < test->data.sequences.count; i++) {
        Sequence sequence = test->data.sequences.items[i];
        size_t end = sequence.first + (size_t)sequence.length * predictions->spec->stream_count;
        for (size_t frame = sequence.first; frame < end && !sequence.unlabelled; frame++) {
            if (known[frame] == NO_LABEL)
                continue;
            count++;
            right += predictions->readings[frame] == test->truth.items[known[frame]].reading;
        }
    }
    free(known);
    return share_of(right, count);
}

/* Summed over the steps, for one symbol of one stream. */
static double information_of(const Predictions *predictions, const Dataset *data, uint32_t stream,
                             uint32_t symbol) {
    const ltlfc_spec *spec = predictions->spec;
    const ltlfc_stream *own = &spec->streams[stream];
    size_t steps = data->frames.count / spec->stream_count;
    bool boolean = !stream_classifier(spec, stream)->exclusive;
    double sum = 0, mean = 0, share = 0;
    for (size_t t = 0; t < steps; t++) {
        uint32_t image = data->frames.items[t * spec->stream_count + stream];
        float p = predicted_symbols(predictions, own->classifier, image)[symbol];
        float posterior = predictions->columns[t * spec->automaton.width + own->columns[symbol]];
        sum += posterior * logf(p) + (boolean ? (1 - posterior) * logf(term_complement(p)) : 0);
        mean += p / (double)steps;
        share += posterior;
    }
    return sum - share * log(mean) -
           (boolean ? ((double)steps - share) * logf(term_complement((float)mean)) : 0);
}

double score_information(const Predictions *predictions, const Dataset *data) {
    const ltlfc_spec *spec = predictions->spec;
    double sum = 0;
    for (uint32_t s = 0; s < spec->stream_count; s++)
        for (uint32_t k = 0; k < stream_classifier(spec, s)->symbol_count; k++)
            if (spec->streams[s].columns[k] != LTLFC_NO_COLUMN)
                sum += information_of(predictions, data, s, k);
    return sum / (double)data->frames.count;
}

uint64_t *score_confusion(const Predictions *predictions, const TestSet *test,
                          uint32_t classifier) {
    bool exclusive = predictions->spec->classifiers[classifier].exclusive;
    size_t symbols = predictions->spec->classifiers[classifier].symbol_count;
    uint64_t *counts = allocate(symbols * (exclusive ? symbols : 4), sizeof *counts);
    for (size_t i = 0; i < test->truth.count; i++) {
        const ImageLabel *label = &test->truth.items[i];
        if (label->classifier != classifier)
            continue;
        Reading predicted = read_image(predictions, label);
        if (exclusive)
            counts[label->reading * symbols + predicted]++;
        else
            for (size_t k = 0; k < symbols; k++)
                counts[4 * k + 2 * (label->reading >> k & 1) + (predicted >> k & 1)]++;
    }
    return counts;
}
