#include "train/model_file.h"

#include "base/version.h"
#include "data/standard.h"
#include "nn/import.h"

#include <math.h>
#include <string.h>

static const char FORMAT[] = "ltlfc-model";

static StoredTensor describe_tensor(const Tensor *tensor, size_t classifier, Arena *arena) {
    StoredTensor stored = {.name =
                               arena_format(arena, "classifier.%zu.%s", classifier, tensor->name),
                           .type = TENSOR_F32,
                           .rank = tensor->rank};
    for (uint32_t i = 0; i < tensor->rank; i++)
        stored.shape[i] = tensor->shape[i];
    return stored;
}

static StoredTensor describe_lstm(const Model *model) {
    size_t first = model->offsets[model->spec->classifier_count];
    return (StoredTensor){"lstm.parameters",
                          TENSOR_F32,
                          1,
                          {model->parameter_count - first},
                          model->parameters + first};
}

static json_t *symbols_json(const ltlfc_spec *spec) {
    json_t *list = json_array();
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        json_t *symbols = json_array(), *streams = json_array();
        for (uint32_t k = 0; k < spec->classifiers[c].symbol_count; k++)
            json_array_append_new(symbols, json_string(spec->classifiers[c].symbols[k]));
        for (uint32_t s = 0; s < spec->stream_count; s++)
            if (spec->streams[s].classifier == c)
                json_array_append_new(streams, json_string(spec->streams[s].name));
        json_array_append_new(list, json_pack("{s:o, s:b, s:o}", "names", symbols, "exclusive",
                                              spec->classifiers[c].exclusive, "streams", streams));
    }
    return list;
}

static json_t *preprocessing_json(const Preprocessing *input) {
    const InputSource *source = &input->source;
    json_t *entry = json_pack("{s:i, s:i, s:i}", "channels", (int)input->shape.channels, "height",
                              (int)input->shape.height, "width", (int)input->shape.width);
    standard_to_json(input->format, input->shape, entry);
    if (source->windowing.window)
        json_object_update_new(entry, json_pack("{s:I, s:I}", "window",
                                                (json_int_t)source->windowing.window, "hop",
                                                (json_int_t)source->windowing.hop));
    if (source->rules.as_stored)
        json_object_set_new(entry, "as_stored", json_true());
    else if (source->rules.bits)
        json_object_set_new(entry, "bits", json_integer(source->rules.bits));
    json_t *columns = json_array();
    for (size_t i = 0; i < source->channels.names.list.count; i++)
        json_array_append_new(columns, json_string(source->channels.names.list.items[i]));
    if (json_array_size(columns) > 0)
        json_object_set(entry, "columns", columns);
    json_decref(columns);
    return entry;
}

void model_store(const Model *model, TensorFile *file, Arena *arena) {
    const ltlfc_spec *spec = model->spec;
    tensor_file_set(file, "format", "%s", FORMAT);
    tensor_file_set(file, "format_version", "%d", MODEL_FORMAT_VERSION);
    tensor_file_set(file, "ltlfc_version", LTLFC_VERSION);
    tensor_file_set(file, "spec", "%s", spec->source);
    tensor_file_set(file, "semantics", "%s", spec->semantics);
    tensor_file_set(file, "net", "%s", net_description(model->nets[0]));
    tensor_file_set(file, "head", model->head == HEAD_LSTM ? "lstm" : "automaton");
    tensor_file_set_json(file, "symbols", 0, symbols_json(spec));
    tensor_file_set_json(file, "preprocessing", 0, preprocessing_json(&model->input));
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        size_t count;
        const Tensor *tensors = net_tensors(model->nets[c], &count);
        for (size_t i = 0; i < count; i++) {
            StoredTensor stored = describe_tensor(&tensors[i], c, arena);
            stored.data = model->parameters + model->offsets[c] + tensors[i].offset;
            VEC_PUSH(file->tensors, stored);
        }
    }
    if (model->head == HEAD_LSTM)
        VEC_PUSH(file->tensors, describe_lstm(model));
}

static bool read_columns(const json_t *columns, Channels *channels) {
    size_t i;
    const json_t *name;
    json_array_foreach (columns, i, name)
        if (!json_is_string(name) || names_intern(&channels->names, json_string_value(name)) != i)
            return false;
    channels->chosen = json_array_size(columns) > 0;
    return true;
}

static bool read_image_rules(const TensorFile *file, const json_t *entry, ImageRules *rules) {
    json_int_t bits = json_integer_value(json_object_get(entry, "bits"));
    rules->bits = (int)bits;
    rules->as_stored = json_is_true(json_object_get(entry, "as_stored")) ||
                       strcmp(tensor_file_get(file, "format_version"), "1") == 0;
    return bits == 0 || bits == 8 || bits == 16;
}

/* Version 1 is the same, for images of bytes. */
static bool read_preprocessing(const TensorFile *file, Preprocessing *input, Error *error) {
    json_t *entry = tensor_file_get_json(file, "preprocessing");
    int channels = 0, height = 0, width = 0, window = 0, hop = 0;
    bool ok = json_unpack(entry, "{s:i, s:i, s:i, s?i, s?i}", "channels", &channels, "height",
                          &height, "width", &width, "window", &window, "hop", &hop) == 0 &&
              channels > 0 && height > 0 && width > 0 &&
              (double)channels * height * width <= MAX_SAMPLE_VALUES &&
              (window == 0 || (window == width && hop > 0));
    input->shape = (Shape){(uint32_t)channels, (uint32_t)height, (uint32_t)width};
    input->source.windowing = (Windowing){(uint32_t)window, (uint32_t)hop};
    ok = ok && standard_from_json(entry, input->shape, &input->format) &&
         read_image_rules(file, entry, &input->source.rules) &&
         read_columns(json_object_get(entry, "columns"), &input->source.channels);
    json_decref(entry);
    if (is_image(input->shape, input->format.floats) && (channels == 1 || channels == 3))
        input->source.image = input->shape;
    return ok || fail(error, STATUS_INPUT, "%s is damaged: its preprocessing entry is not valid",
                      file->path);
}

bool model_file_open(ModelFile *file, const char *path, Error *error) {
    *file = (ModelFile){0};
    if (!path)
        return fail(error, STATUS_INPUT, "give --model FILE; train --out DIR writes one");
    if (!tensor_file_read(&file->tensors, path, error))
        return false;
    const char *format = tensor_file_get(&file->tensors, "format");
    file->plain = !format || !has_prefix(format, "ltlfc");
    return file->plain ||
           (tensor_file_check_format(&file->tensors, FORMAT, MODEL_FORMAT_VERSION, error) &&
            read_preprocessing(&file->tensors, &file->input, error));
}

void model_file_close(ModelFile *file) {
    tensor_file_free(&file->tensors);
    preprocessing_free(&file->input);
}

Samples model_file_samples(const ModelFile *file) {
    return (Samples){.shape = file->input.shape, .floats = file->input.format.floats};
}

double model_file_stay(const ModelFile *file) {
    json_t *entry = tensor_file_get_json(&file->tensors, "training");
    double stay = json_number_value(json_object_get(json_object_get(entry, "recipe"), "stay"));
    json_decref(entry);
    return stay;
}

/* Whether a stored classifier has exactly these symbols; rows[k] is then where symbol k is. */
static bool match_symbols(const ltlfc_classifier *classifier, const json_t *stored, size_t *rows) {
    const json_t *names = json_object_get(stored, "names");
    if (json_array_size(names) != classifier->symbol_count ||
        json_is_true(json_object_get(stored, "exclusive")) != classifier->exclusive)
        return false;
    for (uint32_t k = 0; k < classifier->symbol_count; k++) {
        for (rows[k] = 0; rows[k] < classifier->symbol_count; rows[k]++) {
            const char *name = json_string_value(json_array_get(names, rows[k]));
            if (name && strcmp(name, classifier->symbols[k]) == 0)
                break;
        }
        if (rows[k] == classifier->symbol_count)
            return false;
    }
    return true;
}

static bool reads_stream(const json_t *stored, const ltlfc_spec *spec, uint32_t classifier) {
    size_t i;
    const json_t *name;
    json_array_foreach (json_object_get(stored, "streams"), i, name)
        for (uint32_t s = 0; s < spec->stream_count && json_is_string(name); s++)
            if (spec->streams[s].classifier == classifier &&
                strcmp(spec->streams[s].name, json_string_value(name)) == 0)
                return true;
    return false;
}

static bool refuse_symbols(const TensorFile *file, const ltlfc_classifier *classifier,
                           size_t matches, Error *error) {
    Text names = {0};
    for (uint32_t k = 0; k < classifier->symbol_count; k++)
        text_format(&names, "%s%s", k ? ", " : "", classifier->symbols[k]);
    const char *stored = tensor_file_get(file, "symbols");
    error_set(error, STATUS_INPUT, "%s has %s for the %s %s%s; it has %s", file->path,
              matches ? "several classifiers" : "no classifier",
              classifier->exclusive ? "exclusive symbols" : "Booleans", text_string(&names),
              matches ? ", and none for this spec's variables" : "", stored ? stored : "none");
    text_free(&names);
    return false;
}

/* By its symbols; among several with the same symbols, by the variables that it read. */
static bool find_classifier(const Model *model, uint32_t c, const TensorFile *file, size_t *source,
                            size_t *rows, Error *error) {
    const ltlfc_classifier *classifier = &model->spec->classifiers[c];
    json_t *list = tensor_file_get_json(file, "symbols");
    size_t matches = 0;
    bool named = false;
    for (size_t i = 0; i < json_array_size(list) && !named; i++) {
        if (match_symbols(classifier, json_array_get(list, i), rows)) {
            *source = i;
            matches++;
            named = reads_stream(json_array_get(list, i), model->spec, c);
        }
    }
    bool found =
        (named || matches == 1) && match_symbols(classifier, json_array_get(list, *source), rows);
    json_decref(list);
    return found || refuse_symbols(file, classifier, matches, error);
}

static void reorder_rows(float *values, const Tensor *tensor, const size_t *rows) {
    size_t width = tensor->count / tensor->shape[0];
    float *stored = allocate(tensor->count, sizeof *stored);
    memcpy(stored, values, tensor->count * sizeof *stored);
    for (size_t k = 0; k < tensor->shape[0]; k++)
        memcpy(values + k * width, stored + rows[k] * width, width * sizeof *stored);
    free(stored);
}

static bool restore_classifier(Model *model, uint32_t c, const TensorFile *file, Error *error) {
    Arena arena = {0};
    size_t *rows = arena_allocate(&arena, model->spec->classifiers[c].symbol_count, sizeof *rows);
    size_t source = 0, count;
    const Tensor *tensors = net_tensors(model->nets[c], &count);
    bool ok = find_classifier(model, c, file, &source, rows, error);
    for (size_t i = 0; ok && i < count; i++) {
        float *values = model->parameters + model->offsets[c] + tensors[i].offset;
        StoredTensor wanted = describe_tensor(&tensors[i], source, &arena);
        ok = tensor_file_load(file, &wanted, values, error);
        if (ok && i + 2 >= count) /* the last weight and bias have a row for each symbol */
            reorder_rows(values, &tensors[i], rows);
    }
    arena_free(&arena);
    return ok;
}

static bool entry_is(const TensorFile *file, const char *key, const char *value) {
    const char *stored = tensor_file_get(file, key);
    return stored && strcmp(stored, value) == 0;
}

/* Version 1 knew only trainers that have their own. */
const char *model_file_net(const TensorFile *file) {
    return entry_is(file, "format_version", "1") ? NULL : tensor_file_get(file, "net");
}

static bool restore_own(Model *model, const ltlfc_spec *spec, const TensorFile *file,
                        const Preprocessing *input, Error *error) {
    HeadKind head = entry_is(file, "head", "lstm") ? HEAD_LSTM : HEAD_AUTOMATON;
    const char *stored_net = tensor_file_get(file, "net");
    if (!model_init(model, spec, input, model_file_net(file), head, error)) {
        error_prefix(error, "%s: ", file->path);
        return false;
    }
    const char *net = net_description(model->nets[0]);
    if (!entry_is(file, "net", net))
        return fail(error, STATUS_INPUT,
                    "%s holds the net '%s', but this trainer has '%s'; build one with that --net",
                    file->path, stored_net ? stored_net : "", net);
    if (head == HEAD_LSTM && !entry_is(file, "spec", spec->source))
        return fail(error, STATUS_INPUT, "%s holds an LSTM that learned another spec", file->path);
    for (uint32_t c = 0; c < spec->classifier_count; c++)
        if (!restore_classifier(model, c, file, error))
            return false;
    StoredTensor lstm = describe_lstm(model);
    return head != HEAD_LSTM || tensor_file_load(file, &lstm, (void *)lstm.data, error);
}

/* A state_dict does not say how its inputs were scaled, so they are as torchvision's ToTensor and
 * torch.from_numpy give them. */
static bool restore_plain(Model *model, const ltlfc_spec *spec, const TensorFile *file,
                          const InputSource *source, const Samples *images, Error *error) {
    if (shape_size(images->shape) == 0)
        return fail(
            error, STATUS_INPUT,
            "%s is a plain state_dict, which does not say what its inputs are; train --model "
            "makes a model of it",
            file->path);
    Preprocessing input = {*source, images->shape,
                           standard_identity(images->shape, images->floats)};
    bool ok = model_init(model, spec, &input, NULL, HEAD_AUTOMATON, error) &&
              nets_import(model->nets, spec->classifier_count, file, model->parameters, error);
    standard_free(&input.format);
    if (ok)
        fprintf(
            stderr,
            "note: %s is a plain state_dict: it sees %s, and its outputs are the symbols in order\n",
            file->path, images->floats ? "the numbers as they are" : "pixels from 0 to 1");
    return ok;
}

static bool check_fit(const ModelFile *file, const Samples *images, Error *error) {
    const Preprocessing *input = &file->input;
    if (shapes_equal(input->shape, images->shape) && input->format.floats == images->floats)
        return true;
    Text wanted = {0}, found = {0};
    describe_samples(&wanted, input->shape, input->format.floats);
    describe_samples(&found, images->shape, images->floats);
    error_set(error, STATUS_INPUT, "%s takes %s, but these are %s", file->tensors.path,
              wanted.bytes, found.bytes);
    text_free(&wanted);
    text_free(&found);
    return false;
}

bool model_restore(Model *model, const ltlfc_spec *spec, const ModelFile *file,
                   const InputSource *source, const Samples *images, Error *error) {
    bool ok = file->plain ? restore_plain(model, spec, &file->tensors, source, images, error)
                          : check_fit(file, images, error) &&
                                restore_own(model, spec, &file->tensors, &file->input, error);
    for (size_t i = 0; ok && i < model->parameter_count; i++)
        ok = isfinite(model->parameters[i]) ||
             fail(error, STATUS_INPUT, "%s is damaged: a weight is not finite", file->tensors.path);
    return ok;
}
