#include "train/score.h"

#include "data/automaton.h"

#include <math.h>

static double share_of(size_t part, size_t whole) {
    return whole ? (double)part / (double)whole : NAN;
}

static Reading predicted_reading(const Predictions *predictions, const ImageLabel *label) {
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
    size_t sequences = 0, count = test->truth.count;
    for (size_t i = 0; i < test->data.sequences.count; i++)
        sequences += (predictions->acceptance[i] > 0.5f) == test->data.sequences.items[i].accepted;
    Reading *predicted = allocate(count, sizeof *predicted);
    for (size_t i = 0; i < count; i++)
        predicted[i] = predicted_reading(predictions, &test->truth.items[i]);
    size_t declared = count_right(spec, &test->truth, predicted, NULL), best = declared;
    size_t symbols = symbols_before(spec, spec->classifier_count);
    for (uint32_t m = 0; m < spec->map_count; m++) {
        size_t right = count_right(spec, &test->truth, predicted, spec->maps + m * symbols);
        best = right > best ? right : best;
    }
    free(predicted);
    return (Accuracy){.sequences = share_of(sequences, test->data.sequences.count),
                      .images = share_of(declared, count),
                      .images_up_to_maps = spec->map_count ? share_of(best, count) : NAN};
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
        Reading predicted = predicted_reading(predictions, label);
        if (exclusive)
            counts[label->reading * symbols + predicted]++;
        else
            for (size_t k = 0; k < symbols; k++)
                counts[4 * k + 2 * (label->reading >> k & 1) + (predicted >> k & 1)]++;
    }
    return counts;
}
