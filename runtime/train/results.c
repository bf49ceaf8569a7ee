#include "train/results.h"

#include "base/json.h"
#include "base/output.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

void accuracy_print(Accuracy accuracy, double decoded) {
    if (!isnan(accuracy.sequences))
        printf("sequence accuracy  %.2f%%\n", 100 * accuracy.sequences);
    if (!isnan(accuracy.images))
        printf("image accuracy     %.2f%%\n", 100 * accuracy.images);
    if (!isnan(accuracy.images_up_to_maps))
        printf("  up to the maps   %.2f%% (the spec's labels cannot tell some symbols apart)\n",
               100 * accuracy.images_up_to_maps);
    if (!isnan(decoded))
        printf("  given the label  %.2f%%\n", 100 * decoded);
}

static void set_measured(json_t *object, const char *key, double value) {
    if (!isnan(value))
        json_object_set_new(object, key, json_real(value));
}

json_t *accuracy_json(Accuracy accuracy, double decoded) {
    json_t *object = json_object();
    set_measured(object, "sequence_accuracy", accuracy.sequences);
    set_measured(object, "image_accuracy", accuracy.images);
    set_measured(object, "image_accuracy_up_to_maps", accuracy.images_up_to_maps);
    set_measured(object, "decoded_accuracy", decoded);
    return object;
}

static json_t *history_json(const Training *training) {
    json_t *history = json_array();
    for (uint64_t i = 0; i < training->epochs_done; i++) {
        const Epoch *epoch = &training->history[i];
        json_t *row = accuracy_json(epoch->test, NAN);
        set_measured(row, "loss", epoch->loss);
        set_measured(row, "train_sequence_accuracy", epoch->train_accuracy);
        json_array_append_new(history, row);
    }
    return history;
}

static json_t *result_json(const Training *training, Result result) {
    json_t *object = accuracy_json(result.accuracy, result.decoded);
    set_measured(object, "images_per_second", training_images_per_second(training));
    set_measured(object, "seconds", result.seconds);
    set_measured(object, "processor_seconds", (double)clock() / CLOCKS_PER_SEC);
    if (training->epochs_done > 0)
        set_measured(object, "loss", training->history[training->epochs_done - 1].loss);
    json_object_update_new(
        object, json_pack("{sI sI sI sb sI so}", "train_sequences",
                          (json_int_t)training->train.sequences.count, "test_sequences",
                          (json_int_t)training->test.data.sequences.count, "test_images",
                          (json_int_t)training->test.truth.count, "synthetic", result.synthetic,
                          "threads", (json_int_t)training->compute.threads, "settings",
                          recipe_json(&training->recipe)));
    json_object_set_new(object, "history", history_json(training));
    json_t *warnings = json_array();
    for (size_t i = 0; i < result.diagnosis->findings.count; i++)
        json_array_append_new(warnings, json_string(result.diagnosis->findings.items[i]));
    json_object_set_new(object, "warnings", warnings);
    return object;
}

void result_print(const Training *training, Result result, bool as_json) {
    if (as_json) {
        json_print(result_json(training, result));
        return;
    }
    accuracy_print(result.accuracy, result.decoded);
    printf("%.1f seconds, %.0f %simages a second\n", result.seconds,
           training_images_per_second(training), result.synthetic ? "synthetic " : "");
}

static void add_cell(Text *table, double value) {
    text_add_char(table, ',');
    if (!isnan(value))
        text_format(table, "%.6g", value);
}

bool write_metrics(const Training *training, const char *folder, Error *error) {
    Text table = {0}, path = {0};
    text_add(&table, "epoch,loss,train_sequence_accuracy,sequence_accuracy,image_accuracy,"
                     "image_accuracy_up_to_maps,seconds\n");
    for (uint64_t i = 0; i < training->epochs_done; i++) {
        const Epoch *epoch = &training->history[i];
        const double cells[] = {
            epoch->loss,        epoch->train_accuracy,         epoch->test.sequences,
            epoch->test.images, epoch->test.images_up_to_maps, epoch->seconds};
        text_format(&table, "%" PRIu64, i + 1);
        for (size_t k = 0; k < COUNT_OF(cells); k++)
            add_cell(&table, cells[k]);
        text_add_char(&table, '\n');
    }
    text_format(&path, "%s/metrics.csv", folder);
    bool ok = output_write((Destination){.path = path.bytes, .kind = FILE_RESULT}, &table, error);
    text_free(&table);
    text_free(&path);
    return ok;
}
