#include "theory/resume.h"

#include "theory/spelling.h"

#include <string.h>
#include <zlib.h>

static const char FORMAT[] = "ltlfc-theory-run";
enum { FORMAT_VERSION = 1, SAMPLE_DOUBLES = sizeof(Sample) / sizeof(double) };

/* By the options that set them. */
static json_t *settings_json(const Descent *descent) {
    const ltlfc_training *settings = &descent->settings;
    return json_pack("{so si ss ss sf sf}", "seed",
                     json_sprintf("%llu", (unsigned long long)descent->seed), "batch",
                     (int)settings->batch, "optimiser", settings->adam ? "adam" : "rmsprop",
                     "schedule", settings->one_cycle ? "one_cycle" : "constant", "rate",
                     settings->rate, "penalty", settings->penalty);
}

/* Of all but the settings of training, which options override. */
static json_int_t theory_fingerprint(const ltlfc_theory *theory) {
    ltlfc_theory plain = *theory;
    Text text = {0};
    plain.training = (ltlfc_training){0};
    spell_theory(&text, &plain);
    uLong crc = crc32_z(0, (const Bytef *)text.bytes, text.length);
    text_free(&text);
    return (json_int_t)crc;
}

static json_t *run_json(const Descent *descent) {
    const Workshop *shop = &descent->batches.world->shop;
    return json_pack("{so sI sI sI sI sI sf}", "settings", settings_json(descent), "theory_crc32",
                     theory_fingerprint(shop->data->theory), "data_crc32",
                     (json_int_t)data_fingerprint(shop->data), "threads",
                     (json_int_t)(shop->pool ? shop->threads : 0), "steps",
                     (json_int_t)descent->steps, "steps_done", (json_int_t)descent->history.steps,
                     "seconds", descent->history.seconds);
}

/* Gives how many there are. */
static size_t list_arrays(const Descent *descent, StoredTensor arrays[4]) {
    const Weights *weights = descent->batches.world->shop.weights;
    const History *history = &descent->history;
    bool adam = descent->settings.adam;
    arrays[0] = (StoredTensor){"weights", TENSOR_F32, 1, {weights->count}, weights->values};
    arrays[1] = (StoredTensor){
        "history", TENSOR_F64, 2, {history->samples.count, SAMPLE_DOUBLES}, history->samples.items};
    arrays[2] = (StoredTensor){"second_moments",
                               TENSOR_F32,
                               1,
                               {weights->count},
                               adam ? descent->adam.second : descent->rmsprop.second};
    arrays[3] =
        (StoredTensor){"first_moments", TENSOR_F32, 1, {weights->count}, descent->adam.first};
    return adam ? 4 : 3;
}

bool resume_save(Descent *descent, const char *path, Error *error) {
    TensorFile file = {0};
    Text run = {0};
    StoredTensor arrays[4];
    text_add_json_line(&run, run_json(descent), JSON_COMPACT);
    tensor_file_set(&file, "format", "%s", FORMAT);
    tensor_file_set(&file, "format_version", "%d", FORMAT_VERSION);
    tensor_file_set(&file, "run", "%s", run.bytes);
    for (size_t i = 0, count = list_arrays(descent, arrays); i < count; i++)
        if (tensor_bytes(&arrays[i]) > 0)
            VEC_PUSH(file.tensors, arrays[i]);
    bool ok = tensor_file_write(&file, path, error);
    tensor_file_free(&file);
    text_free(&run);
    return ok;
}

static json_int_t integer_at(const json_t *run, const char *key) {
    return json_integer_value(json_object_get(run, key));
}

static bool check_settings(const json_t *saved, json_t *own, const char *path, Error *error) {
    const char *option;
    json_t *value;
    json_object_foreach (own, option, value) {
        const json_t *was = json_object_get(saved, option);
        if (json_equal(was, value))
            continue;
        if (json_is_string(was))
            return fail(error, STATUS_INPUT,
                        "%s was trained with --%s %s; resume with the same options", path, option,
                        json_string_value(was));
        return fail(error, STATUS_INPUT,
                    "%s was trained with --%s %.9g; resume with the same options", path, option,
                    json_number_value(was));
    }
    return true;
}

static bool check_run(const Descent *descent, const json_t *saved, const json_t *own,
                      const char *path, Error *error) {
    json_int_t done = integer_at(saved, "steps_done"), threads = integer_at(saved, "threads");
    if (!json_is_object(saved) || done < 0)
        return fail(error, STATUS_INPUT, "%s is damaged: it describes no run", path);
    if (!check_settings(json_object_get(saved, "settings"), json_object_get(own, "settings"), path,
                        error))
        return false;
    bool same_theory = integer_at(saved, "theory_crc32") == integer_at(own, "theory_crc32");
    if (!same_theory || integer_at(saved, "data_crc32") != integer_at(own, "data_crc32"))
        return fail(error, STATUS_INPUT,
                    "%s was trained on %s; --model starts a new run from the saved weights", path,
                    same_theory ? "other data" : "another theory");
    if ((uint64_t)done > descent->steps)
        return fail(error, STATUS_INPUT, "%s has had %lld steps, which is more than this run has",
                    path, done);
    if (integer_at(saved, "steps") != integer_at(own, "steps"))
        fprintf(stderr,
                "note: %s was begun for %lld steps; any schedule is spread over the new number\n",
                path, integer_at(saved, "steps"));
    if (threads > 0 && (size_t)threads != descent->batches.world->shop.threads)
        fprintf(stderr, "warning: %s was trained with --threads %lld; rounding will differ\n", path,
                threads);
    return true;
}

static bool restore(Descent *descent, const TensorFile *file, const json_t *saved, Error *error) {
    History *history = &descent->history;
    const StoredTensor *samples = tensor_file_find(file, "history");
    for (size_t i = 0; samples && i < tensor_bytes(samples) / sizeof(Sample); i++)
        VEC_PUSH(history->samples, (Sample){0});
    descent->adam.steps = history->steps = (uint64_t)integer_at(saved, "steps_done");
    history->epochs = history->steps / descent->batches.per_epoch;
    history->seconds = json_number_value(json_object_get(saved, "seconds"));
    StoredTensor arrays[4];
    for (size_t i = 0, count = list_arrays(descent, arrays); i < count; i++)
        if (tensor_bytes(&arrays[i]) > 0 &&
            !tensor_file_load(file, &arrays[i], (void *)arrays[i].data, error))
            return false;
    return true;
}

bool resume_load(Descent *descent, const char *path, Error *error) {
    TensorFile file = {0};
    bool ok = tensor_file_read(&file, path, error) &&
              tensor_file_check_format(&file, FORMAT, FORMAT_VERSION, error);
    const char *text = ok ? tensor_file_get(&file, "run") : NULL;
    json_t *saved = text ? json_loads(text, 0, NULL) : NULL, *own = run_json(descent);
    ok = ok && check_run(descent, saved, own, path, error) && restore(descent, &file, saved, error);
    if (!ok)
        error_prefix(error, "cannot resume: ");
    json_decref(saved);
    json_decref(own);
    tensor_file_free(&file);
    return ok;
}
