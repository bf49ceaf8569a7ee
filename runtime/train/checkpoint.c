#include "train/checkpoint.h"

#include "data/standard.h"

#include <string.h>
#include <zlib.h>

static const TensorType TENSOR_TYPES[] = {
    [STATE_F32] = TENSOR_F32, [STATE_F64] = TENSOR_F64, [STATE_U64] = TENSOR_U64};

static uLong add_words(uLong crc, const uint32_t *words, size_t count) {
    return count > 0 ? crc32_z(crc, (const Bytef *)words, count * sizeof *words) : crc;
}

uint32_t dataset_fingerprint(const Dataset *data) {
    uLong crc = add_words(0, data->frames.items, data->frames.count);
    for (size_t i = 0; i < data->images.count; i++)
        crc = crc32_z(crc, data->images.items[i], sample_bytes(&data->images));
    for (size_t i = 0; i < data->sequences.count; i++) {
        Sequence sequence = data->sequences.items[i];
        crc = add_words(
            crc, (uint32_t[]){sequence.length, sequence.unlabelled ? 2 : sequence.accepted}, 2);
    }
    for (size_t i = 0; i < data->labels.count; i++) {
        ImageLabel label = data->labels.items[i];
        crc = add_words(crc, (uint32_t[]){label.image, label.reading, label.reading >> 32}, 3);
    }
    crc = add_words(crc, data->givens.items, data->givens.count);
    for (size_t i = 0; i < data->marks.count; i++)
        crc = add_words(crc, (uint32_t[]){data->marks.items[i].verdict, data->marks.items[i].state},
                        2);
    return (uint32_t)crc;
}

/* Of the history, only the epochs that are done, and without their timings: equal runs then give
 * equal files. */
static StoredTensor describe_state(const StateArray *array, uint64_t epochs_done, Arena *arena) {
    StoredTensor tensor = {arena_format(arena, "state.%s", array->name),
                           TENSOR_TYPES[array->type],
                           1,
                           {array->count},
                           array->values};
    if (strcmp(array->name, "history") == 0) {
        Epoch *untimed = arena_allocate(arena, epochs_done, sizeof *untimed);
        for (uint64_t i = 0; i < epochs_done; i++) {
            untimed[i] = ((const Epoch *)array->values)[i];
            untimed[i].images = untimed[i].seconds = 0;
        }
        tensor.shape[0] = epochs_done * (sizeof(Epoch) / sizeof(double));
        tensor.data = untimed;
    }
    return tensor;
}

bool checkpoint_save(Training *training, uint32_t fingerprint, const char *path, Error *error) {
    TensorFile file = {0};
    Arena arena = {0};
    model_store(&training->model, &file, &arena);
    tensor_file_set_json(&file, "training", 0,
                         json_pack("{s:o, s:I, s:I, s:I}", "recipe", recipe_json(&training->recipe),
                                   "epochs_done", (json_int_t)training->epochs_done, "threads",
                                   (json_int_t)training->compute.threads, "data_crc32",
                                   (json_int_t)fingerprint));
    State state = training_state(training);
    for (size_t i = 0; i < state.count && training->epochs_done > 0; i++)
        VEC_PUSH(file.tensors, describe_state(&state.items[i], training->epochs_done, &arena));
    bool ok = tensor_file_write(&file, path, error);
    free(state.items);
    arena_free(&arena);
    tensor_file_free(&file);
    return ok;
}

typedef struct {
    json_t *recipe;
    json_int_t epochs_done, threads, fingerprint;
} SavedRun;

static bool refuse_setting(const char *path, const char *option, const json_t *saved,
                           Error *error) {
    char *printed = json_dumps(saved, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    error_set(error, STATUS_INPUT, "%s was trained with --%s %s; resume with the same options",
              path, option, printed);
    free(printed);
    return false;
}

/* Only the number of epochs may change, so that a run can be made longer. */
static bool check_recipe(const Training *training, json_t *saved, const char *path, Error *error) {
    json_t *recipe = recipe_json(&training->recipe), *value;
    const char *option;
    bool ok = true;
    json_object_foreach (recipe, option, value)
        if (!json_object_get(saved, option) && json_is_real(value)) /* version 1 had it off */
            json_object_set_new(saved, option, json_real(0));
    json_object_foreach (saved, option, value) {
        if (!ok || json_equal(value, json_object_get(recipe, option)))
            continue;
        if (strcmp(option, "epochs") == 0)
            fprintf(stderr,
                    "warning: %s was begun with --epochs %lld; a recipe with a schedule spreads "
                    "it over the new number\n",
                    path, json_integer_value(value));
        else
            ok = refuse_setting(path, option, value, error);
    }
    json_decref(recipe);
    return ok;
}

static bool check_run(const Training *training, uint32_t fingerprint, const TensorFile *file,
                      const SavedRun *saved, Error *error) {
    const char *spec = tensor_file_get(file, "spec"), *path = file->path;
    const char *semantics = tensor_file_get(file, "semantics");
    if (!spec || strcmp(spec, training->spec->source) != 0 || !semantics ||
        strcmp(semantics, training->spec->semantics) != 0)
        return fail(error, STATUS_INPUT,
                    "%s was trained under another spec or semantics; --model starts a new run "
                    "from its classifier",
                    path);
    if (!check_recipe(training, saved->recipe, path, error))
        return false;
    if (saved->fingerprint != fingerprint)
        return fail(error, STATUS_INPUT,
                    "%s was trained on other data; resume with the same data and options, or "
                    "start a new run from its classifier with --model",
                    path);
    if ((uint64_t)saved->epochs_done > training->recipe.epochs)
        return fail(error, STATUS_INPUT, "%s has had %lld epochs, which is more than --epochs",
                    path, saved->epochs_done);
    if ((uint64_t)saved->threads != training->compute.threads)
        fprintf(stderr, "warning: %s was trained with --threads %lld; rounding will now differ\n",
                path, saved->threads);
    return true;
}

static bool restore_state(Training *training, uint64_t epochs_done, const ModelFile *file,
                          Error *error) {
    Model saved = {0};
    Model *model = &training->model;
    bool ok = model_restore(&saved, training->spec, file, &training->source,
                            &training->train.images, error);
    if (ok && saved.parameter_count != model->parameter_count)
        ok = fail(error, STATUS_INPUT, "%s was trained with another --head or net",
                  file->tensors.path);
    if (ok) {
        memcpy(model->parameters, saved.parameters, saved.parameter_count * sizeof(float));
        standard_free(&model->input.format);
        model->input.format = standard_copy(saved.input.format, saved.input.shape);
        training->epochs_done = epochs_done;
    }
    model_free(&saved);
    Arena arena = {0};
    State state = training_state(training);
    for (size_t i = 0; ok && i < state.count; i++) {
        StoredTensor wanted = describe_state(&state.items[i], epochs_done, &arena);
        ok = tensor_file_load(&file->tensors, &wanted, state.items[i].values, error);
    }
    free(state.items);
    arena_free(&arena);
    return ok;
}

bool checkpoint_open(ModelFile *file, const char *path, Recipe *recipe, Error *error) {
    if (!model_file_open(file, path, error)) {
        error_prefix(error, "cannot resume: ");
        return false;
    }
    json_t *entry = tensor_file_get_json(&file->tensors, "training");
    recipe_adopt(recipe, json_object_get(entry, "recipe"));
    json_decref(entry);
    return true;
}

bool checkpoint_resume(Training *training, uint32_t fingerprint, const ModelFile *file,
                       Error *error) {
    json_t *entry = tensor_file_get_json(&file->tensors, "training");
    SavedRun saved;
    bool ok =
        json_unpack(entry, "{s:o, s:I, s:I, s:I}", "recipe", &saved.recipe, "epochs_done",
                    &saved.epochs_done, "threads", &saved.threads, "data_crc32",
                    &saved.fingerprint) == 0 ||
        fail(error, STATUS_INPUT, "%s holds no run to resume; --model starts a new one from it",
             file->tensors.path);
    ok = ok && check_run(training, fingerprint, &file->tensors, &saved, error) &&
         (saved.epochs_done == 0 ||
          restore_state(training, (uint64_t)saved.epochs_done, file, error));
    json_decref(entry);
    if (!ok)
        error_prefix(error, "cannot resume: ");
    return ok;
}
