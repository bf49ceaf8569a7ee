#include "train/diagnosis.h"

#include "data/automaton.h"
#include "train/race.h"
#include "train/terms.h"

#include <math.h>

enum { EXAMINED_FRAMES = 10000, FEW_STEPS = 200, LARGE_SIDE = 48, MOST_NAMED = 8 };
enum { FEW_CHANNELS = 16 }; /* more are likelier an embedding than a sample of a signal */

static const double WELL_FITTED = 0.9;
static const double LITTLE_INFORMATION = 0.05; /* nats a frame */
static const double COLLAPSED = 0.01;          /* of an even share of the frames */
static const double STARVED = 0.2;             /* of the frames that alignment gives the symbol */
static const float USUAL_STAY = 0.9f;

/* Within a standard error of always giving the commonest answer, where that is not nearly right. */
static bool is_chance(double accuracy, double commonest, size_t count) {
    double noise = sqrt(commonest * (1 - commonest) / (double)count);
    return accuracy < WELL_FITTED && accuracy <= commonest + fmin(0.1, fmax(0.02, noise));
}

static const char *likely_cause(const Training *training) {
    const Situation *situation = &training->situation;
    const Recipe *recipe = &training->recipe;
    double fit = training->history[training->epochs_done - 1].train_accuracy;
    if (recipe->epochs * ((situation->sequences - 1) / recipe->batch + 1) < FEW_STEPS)
        return "It took few steps: raise --epochs, or lower --batch";
    if (training->spec->map_count > 0 && situation->labels == 0)
        return "The spec cannot tell some symbols apart (ltlfc explain names them): label a few "
               "steps of each";
    if (has_long_sequences(situation) && !situation->images && !situation->windows &&
        training->model.input.shape.channels <= FEW_CHANNELS)
        return "Each step is one row of the recording: if that is a sample of a signal, give "
               "--window; else label a few steps";
    if (has_long_sequences(situation) && recipe->stay == 0 && !mostly_labelled(situation, true))
        return "In sequences this long one misread step turns the verdict: if symbols persist, "
               "give --stay 0.95";
    if (mostly_labelled(situation, true) && recipe->name != RECIPE_ROBUST)
        return "Accepted sequences alone teach this recipe nothing: use the default one";
    if (mostly_labelled(situation, true) && !situation->givens)
        return "The spec may allow too many readings of an accepted sequence: say how long each "
               "symbol lasts, or label a few steps";
    if (mostly_labelled(situation, false))
        return "Rejected sequences alone say little: add accepted ones, or label a few steps";
    if (training->model.input.shape.height >= LARGE_SIDE)
        return "If what matters is small in the frame, build with --net spotter; else label a few "
               "images";
    if (fit >= WELL_FITTED)
        return "It fits the training labels without the symbols: add sequences, or label a few "
               "steps";
    return "The labels may say too little, or the net may not suit the input: label a few steps "
           "of each symbol, or try more --restarts or another --net";
}

static bool sequences_at_chance(const Training *training, Accuracy accuracy) {
    size_t counts[2] = {0};
    for (size_t i = 0; i < training->test.data.sequences.count; i++) {
        Sequence sequence = training->test.data.sequences.items[i];
        counts[sequence.accepted] += !sequence.unlabelled;
    }
    size_t all = counts[0] + counts[1];
    return counts[0] > 0 && counts[1] > 0 &&
           is_chance(accuracy.sequences, fmax((double)counts[0], (double)counts[1]) / (double)all,
                     all);
}

static int compare_labels(const void *left, const void *right) {
    const ImageLabel *a = left, *b = right;
    if (a->classifier != b->classifier)
        return a->classifier < b->classifier ? -1 : 1;
    return (a->reading > b->reading) - (a->reading < b->reading);
}

static bool images_at_chance(const ImageLabels *truth, Accuracy accuracy) {
    if (truth->count == 0)
        return false;
    ImageLabel *sorted = allocate(truth->count, sizeof *sorted);
    for (size_t i = 0; i < truth->count; i++)
        sorted[i] = truth->items[i];
    qsort(sorted, truth->count, sizeof *sorted, compare_labels);
    size_t commonest = 0, longest = 0, run = 0; /* the first is summed over the classifiers */
    for (size_t i = 0; i < truth->count; i++) {
        run = i > 0 && compare_labels(&sorted[i - 1], &sorted[i]) == 0 ? run + 1 : 1;
        longest = i > 0 && sorted[i - 1].classifier == sorted[i].classifier ? longest : 0;
        commonest += run > longest;
        longest += run > longest;
    }
    free(sorted);
    return is_chance(accuracy.images, (double)commonest / (double)truth->count, truth->count);
}

/* Appends the symbols of one classifier that are next to never read, or Booleans never denied. The
 * decoded readings, if there are any, show how often the spec needs each. */
static void list_collapsed(const Predictions *predictions, const Dataset *data, uint32_t c,
                           Text *names, size_t *count) {
    const ltlfc_spec *spec = predictions->spec;
    const ltlfc_classifier *classifier = &spec->classifiers[c];
    size_t *read = allocate(classifier->symbol_count, sizeof *read), frames = 0;
    size_t *needed = allocate(classifier->symbol_count, sizeof *needed);
    for (size_t frame = 0; frame < data->frames.count; frame++) {
        uint32_t stream = frame % spec->stream_count;
        if (spec->streams[stream].classifier != c)
            continue;
        Reading reading = predicted_reading(predictions, stream, data->frames.items[frame]);
        for (uint32_t k = 0; k < classifier->symbol_count; k++) {
            read[k] += term_holds(classifier->exclusive, reading, k);
            needed[k] += predictions->readings &&
                         term_holds(classifier->exclusive, predictions->readings[frame], k);
        }
        frames++;
    }
    double least =
        COLLAPSED * (double)frames / (classifier->exclusive ? classifier->symbol_count : 2);
    for (uint32_t k = 0; k < classifier->symbol_count; k++) {
        bool always = !classifier->exclusive && (double)(frames - read[k]) < least;
        bool seldom = (double)read[k] < fmax(least, STARVED * (double)needed[k]);
        if ((always || seldom) && ++*count <= MOST_NAMED)
            text_format(names, "%s%s%s", *count > 1 ? ", " : "", always ? "!" : "",
                        classifier->symbols[k]);
    }
    free(needed);
    free(read);
}

static void find_collapse(const Training *training, const Predictions *predictions,
                          const Dataset *data, Diagnosis *diagnosis) {
    Text names = {0};
    size_t count = 0;
    for (uint32_t c = 0; c < training->spec->classifier_count; c++)
        list_collapsed(predictions, data, c, &names, &count);
    if (count > 0)
        VEC_PUSH(diagnosis->findings,
                 arena_format(&diagnosis->arena,
                              "%s collapsed: the network almost never reads %s%s in the training "
                              "data, which is a fault unless that is so rare. %s",
                              count > 1 ? "symbols have" : "a symbol has", names.bytes,
                              count > MOST_NAMED ? " and more" : "", likely_cause(training)));
    text_free(&names);
}

/* A network can learn its training recordings by heart, even if they are noise. */
static bool is_uninformed_on_test(const Training *training) {
    const TestSet *test = &training->test;
    return training->recipe.alignment > 0 && test->truth.count == 0 &&
           test->data.sequences.count > 0 &&
           score_information(&training->predictions, &test->data) < LITTLE_INFORMATION;
}

static void find_chance(const Training *training, Accuracy accuracy, double information,
                        Diagnosis *diagnosis) {
    const char *sign = NULL;
    if (images_at_chance(&training->test.truth, accuracy))
        sign = "it reads test steps no better than always giving the commonest symbol";
    else if (!(accuracy.images >= WELL_FITTED) && sequences_at_chance(training, accuracy))
        sign = "it judges test sequences no better than always giving the commoner label";
    else if (information < LITTLE_INFORMATION || is_uninformed_on_test(training))
        sign = "what it reads says next to nothing about the symbols that the spec requires";
    if (sign)
        VEC_PUSH(diagnosis->findings,
                 arena_format(&diagnosis->arena, "the run ended at chance: %s. %s", sign,
                              likely_cause(training)));
}

/* The verdict multiplies the doubts of all the steps. */
static void find_doubt(const Training *training, Accuracy accuracy, Diagnosis *diagnosis) {
    if (accuracy.images >= WELL_FITTED && training->recipe.stay == 0 &&
        has_long_sequences(&training->situation) && sequences_at_chance(training, accuracy))
        VEC_PUSH(diagnosis->findings,
                 "the steps are read well, but small doubts add up over so many, and turn the "
                 "verdicts. If symbols persist, give predict and eval --stay 0.9");
}

static bool misjudges_most(const Predictions *predictions, const Dataset *data) {
    return score_accuracy(predictions, &(TestSet){.data = *data}).sequences < 0.5;
}

/* False also where the spec is too large for the prior. */
static bool stay_helps(const Training *training, const Dataset *data) {
    Predictions predictions;
    Error ignored;
    bool helps = predict(&training->model, &training->compute, data, (Request){.stay = USUAL_STAY},
                         &predictions, &ignored) &&
                 !misjudges_most(&predictions, data);
    predictions_free(&predictions);
    return helps;
}

/* Alignment leaves the probabilities soft, however well it places the symbols. */
static const char *explain_rejections(const Training *training, const Predictions *predictions,
                                      const Dataset *data) {
    if (training->recipe.alignment == 0 || !misjudges_most(predictions, data))
        return NULL;
    if (training->recipe.stay == 0 && !training->situation.givens && stay_helps(training, data))
        return "small doubts add up over the steps, so the model rejects most of its training "
               "sequences. It accepts most if you give predict and eval --stay 0.9";
    return "the model rejects most of its training sequences, for which a few misread steps are "
           "enough. Judge it by the report's timelines, and read symbols with predict --steps "
           "--decode";
}

bool diagnose(const Training *training, Accuracy accuracy, Diagnosis *diagnosis, Error *error) {
    Dataset spread = spread_of(&training->train, training->spec, EXAMINED_FRAMES, NULL);
    const Dataset *data = spread.sequences.count > 0 ? &spread : &training->train;
    Request request = {.stay = (float)training->recipe.stay,
                       .steps = training->recipe.alignment > 0,
                       .condition = GIVEN_LABEL};
    Predictions predictions;
    bool ok = predict(&training->model, &training->compute, data, request, &predictions, error);
    if (ok) {
        find_chance(training, accuracy, request.steps ? score_information(&predictions, data) : NAN,
                    diagnosis);
        find_doubt(training, accuracy, diagnosis);
        find_collapse(training, &predictions, data, diagnosis);
        if (diagnosis->findings.count == 0)
            diagnosis->note = explain_rejections(training, &predictions, data);
    }
    predictions_free(&predictions);
    dataset_free(&spread);
    return ok;
}

void diagnosis_free(Diagnosis *diagnosis) {
    free(diagnosis->findings.items);
    arena_free(&diagnosis->arena);
}
