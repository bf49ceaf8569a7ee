#include "theory/saved.h"

#include "base/version.h"
#include "data/standard.h"
#include "theory/spelling.h"

#include <math.h>
#include <string.h>

enum { JSON_STYLE = JSON_COMPACT | JSON_REAL_PRECISION(9) };

static const char FORMAT[] = "ltlfc-theory";

/* The second has "inputs", without which a reader would misread the weights. */
enum { PLAIN_VERSION = 1, FORMAT_VERSION = 2 };

static json_t *names_json(const Names *names) {
    json_t *list = json_array();
    for (size_t i = 0; i < names->list.count; i++)
        json_array_append_new(list, json_string(names->list.items[i]));
    return list;
}

static void names_from_json(const json_t *list, Names *names) {
    for (size_t i = 0; i < json_array_size(list) && json_is_string(json_array_get(list, i)); i++)
        names_intern(names, json_string_value(json_array_get(list, i)));
}

static json_t *inputs_json(const Data *data) {
    json_t *inputs = json_object();
    for (const Domain *domain = data->domains; domain < data->domains + data->theory->domain_count;
         domain++) {
        Shape shape = domain->samples.shape;
        if (!domain->standardised && !(domain->spec->late && domain_width(domain)))
            continue;
        json_t *entry = json_pack("{s[iii] sb so}", "shape", (int)shape.channels, (int)shape.height,
                                  (int)shape.width, "floats", domain->samples.floats, "features",
                                  names_json(&domain->features));
        if (domain->source.rules.bits)
            json_object_set_new(entry, "bits", json_integer(domain->source.rules.bits));
        if (domain->standardised)
            standard_to_json(domain->format, shape, entry);
        json_object_set_new(inputs, domain->spec->name, entry);
    }
    return inputs;
}

/* A tensor of its vectors, and under the same name a JSON list that names its rows. Data that are
 * read when training stay out, unless they have learned constants. */
static void store_domain(TensorFile *file, const Domain *domain, Arena *arena) {
    if (domain->spec->contents == LTLFC_VALUES ||
        (domain->spec->late && domain->learned_count == 0))
        return;
    const char *name = arena_format(arena, "domain.%s", domain->spec->name);
    size_t count = domain_own_size(domain), width = domain_width(domain);
    tensor_file_set_json(file, name, JSON_STYLE, names_json(&domain->names[PART_OF_TRAINING]));
    if (width == 0)
        return;
    float *vectors = arena_allocate(arena, count * width, sizeof *vectors);
    for (size_t row = 0; row < count; row++)
        memcpy(vectors + row * width, domain->samples.items[row], width * sizeof *vectors);
    VEC_PUSH(file->tensors, (StoredTensor){name, TENSOR_F32, 2, {count, width}, vectors});
}

bool theory_save(const Weights *weights, const char *path, Error *error) {
    const Data *data = weights->data;
    TensorFile file = {0};
    Arena arena = {0};
    Text text = {0};
    json_t *inputs = inputs_json(data);
    spell_theory(&text, data->theory);
    tensor_file_set(&file, "format", "%s", FORMAT);
    tensor_file_set(&file, "format_version", "%d",
                    json_object_size(inputs) ? FORMAT_VERSION : PLAIN_VERSION);
    tensor_file_set(&file, "ltlfc_version", "%s", LTLFC_VERSION);
    tensor_file_set(&file, "theory", "%s", text_string(&text));
    if (json_object_size(inputs))
        tensor_file_set_json(&file, "inputs", JSON_STYLE, json_incref(inputs));
    weights_place_constants(weights);
    for (uint32_t d = 0; d < data->theory->domain_count; d++)
        store_domain(&file, &data->domains[d], &arena);
    for (size_t t = 0; t < weights->named.count; t++) {
        const NamedWeights *named = &weights->named.items[t];
        float *elements = arena_allocate(&arena, named->count + 1, sizeof *elements);
        weights_export(weights, named, elements);
        VEC_PUSH(file.tensors, named->stored);
        file.tensors.items[file.tensors.count - 1].data = elements;
    }
    bool ok = tensor_file_write(&file, path, error);
    json_decref(inputs);
    tensor_file_free(&file);
    text_free(&text);
    arena_free(&arena);
    return ok;
}

bool theory_open(TensorFile *file, const char *path, Error *error) {
    if (!tensor_file_read(file, path, error) ||
        !tensor_file_check_format(file, FORMAT, FORMAT_VERSION, error))
        return false;
    return tensor_file_get(file, "theory") ||
           fail(error, STATUS_INPUT, "%s is damaged: it has no theory", path);
}

static bool read_shape(json_t *entry, Shape *shape, int *floats) {
    int sides[3];
    if (json_unpack(entry, "{s[iii] sb}", "shape", &sides[0], &sides[1], &sides[2], "floats",
                    floats) != 0)
        return false;
    *shape = (Shape){(uint32_t)sides[0], (uint32_t)sides[1], (uint32_t)sides[2]};
    return sides[0] > 0 && sides[1] > 0 && sides[2] > 0 &&
           (double)sides[0] * sides[1] * sides[2] <= MAX_SAMPLE_VALUES;
}

static bool load_input(Domain *domain, json_t *entry, const char *path, Error *error) {
    const ltlfc_domain *spec = domain->spec;
    Shape shape;
    int floats;
    domain->standardised = json_object_get(entry, "mean") != NULL;
    if (!read_shape(entry, &shape, &floats) ||
        (domain->standardised && (!standard_from_json(entry, shape, &domain->format) ||
                                  domain->format.floats != (floats != 0))))
        return fail(error, STATUS_INPUT, "%s is damaged: it does not say how to read %s", path,
                    spec->name);
    bool suits = spec->contents == LTLFC_IMAGES
                     ? !spec->image[0] || shapes_equal(shape, domain->source.image)
                     : floats && (!spec->width || shapes_equal(shape, domain->samples.shape));
    if (!suits) {
        Text saved = {0};
        describe_samples(&saved, shape, floats);
        error_set(error, STATUS_INPUT,
                  "%s was trained on %s for %s, which this theory does not have", path, saved.bytes,
                  spec->name);
        text_free(&saved);
        return false;
    }
    domain->samples.shape = shape;
    domain->samples.floats = floats;
    if (spec->contents == LTLFC_IMAGES)
        domain->source.image = shape;
    domain->source.rules.bits = !floats                                                    ? 8
                                : json_integer_value(json_object_get(entry, "bits")) == 16 ? 16
                                                                                           : 0;
    names_from_json(json_object_get(entry, "features"), &domain->features);
    return true;
}

bool theory_load_inputs(Data *data, const TensorFile *file, Error *error) {
    json_t *inputs = tensor_file_get_json(file, "inputs");
    bool ok = inputs || !tensor_file_get(file, "inputs") ||
              fail(error, STATUS_INPUT, "%s is damaged: its inputs are not JSON", file->path);
    for (Domain *domain = data->domains; ok && domain < data->domains + data->theory->domain_count;
         domain++) {
        json_t *entry = json_object_get(inputs, domain->spec->name);
        ok = !entry || domain->spec->contents == LTLFC_NAMES ||
             load_input(domain, entry, file->path, error);
    }
    json_decref(inputs);
    return ok;
}

static bool load_finite(const TensorFile *file, const StoredTensor *wanted, float *elements,
                        Error *error) {
    if (!tensor_file_load(file, wanted, elements, error))
        return false;
    for (size_t i = 0; i < tensor_bytes(wanted) / sizeof *elements; i++)
        if (!isfinite(elements[i]))
            return fail(error, STATUS_INPUT, "%s: %s holds a number that is not finite", file->path,
                        wanted->name);
    return true;
}

static bool load_constants(const TensorFile *file, const char *key, const Names *saved,
                           const Domain *domain, float *to, Error *error) {
    size_t width = domain_width(domain);
    const StoredTensor wanted = {key, TENSOR_F32, 2, {saved->list.count, width}, NULL};
    float *vectors =
        allocate_large(saved->list.count * width + 1, sizeof *vectors, "the constants", error);
    bool ok = vectors && load_finite(file, &wanted, vectors, error);
    for (uint32_t row = 0; ok && row < domain_size(domain); row++) {
        if (!domain->rows.items[row].learned)
            continue;
        uint32_t place = names_find(saved, domain_row_name(domain, row));
        ok = place != NAME_ABSENT ||
             fail(error, STATUS_INPUT, "%s has no vector for the constant '%s' of %s", file->path,
                  domain_row_name(domain, row), domain->spec->name);
        for (size_t i = 0; ok && i < width; i++)
            *to++ = (vectors[place * width + i] - domain_scale(domain, i).mean) *
                    domain_scale(domain, i).scale;
    }
    free(vectors);
    return ok;
}

/* A net's outputs go by position. */
static bool check_classes(const TensorFile *file, const Names *saved, const Domain *domain,
                          Error *error) {
    bool same = saved->list.count == domain_size(domain);
    for (uint32_t row = 0; same && row < domain_size(domain); row++)
        same = strcmp(saved->list.items[row], domain_row_name(domain, row)) == 0;
    return same ||
           fail(error, STATUS_INPUT, "%s was trained with other classes in %s, or in another order",
                file->path, domain->spec->name);
}

static bool load_domain(Weights *weights, const TensorFile *file, uint32_t d, Error *error) {
    const Domain *domain = &weights->data->domains[d];
    if (!domain->spec->classes && domain->learned_count == 0)
        return true;
    const char *key = arena_format(&weights->arena, "domain.%s", domain->spec->name);
    json_t *list = tensor_file_get_json(file, key);
    Names saved = {0};
    names_from_json(list, &saved);
    bool ok =
        (!domain->spec->classes || check_classes(file, &saved, domain, error)) &&
        (domain->learned_count == 0 ||
         load_constants(file, key, &saved, domain, weights->values + weights->domains[d], error));
    names_free(&saved);
    json_decref(list);
    return ok;
}

bool theory_load_weights(Weights *weights, const TensorFile *file, Error *error) {
    bool ok = true;
    for (uint32_t d = 0; ok && d < weights->data->theory->domain_count; d++)
        ok = load_domain(weights, file, d, error);
    for (size_t t = 0; ok && t < weights->named.count; t++) {
        const NamedWeights *named = &weights->named.items[t];
        float *elements = allocate(named->count + 1, sizeof *elements);
        ok = load_finite(file, &named->stored, elements, error);
        if (ok)
            weights_import(weights, named, elements);
        free(elements);
    }
    Text own = {0};
    spell_theory(&own, weights->data->theory);
    if (ok && strcmp(text_string(&own), tensor_file_get(file, "theory")) != 0)
        fprintf(
            stderr,
            "note: %s was saved from another knowledge base; using its weights with this one's facts and rules\n",
            file->path);
    text_free(&own);
    return ok;
}
