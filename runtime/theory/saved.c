#include "theory/saved.h"

#include "base/names.h"
#include "base/version.h"
#include "theory/spelling.h"

#include <math.h>
#include <string.h>

static const char FORMAT[] = "ltlfc-theory";
enum { FORMAT_VERSION = 1 };

/* The metadata under a domain's tensor name is a JSON list that names its rows. */
static void set_constants(TensorFile *file, const char *key, const ltlfc_domain *domain) {
    json_t *list = json_array();
    for (uint32_t c = 0; c < domain->constant_count; c++)
        json_array_append_new(list, json_string(domain->constants[c]));
    char *text = json_dumps(list, JSON_COMPACT);
    tensor_file_set(file, key, "%s", text);
    free(text);
    json_decref(list);
}

bool theory_save(const Grounding *grounding, const char *path, Error *error) {
    const ltlfc_theory *theory = grounding->theory;
    TensorFile file = {0};
    Arena arena = {0};
    Text text = {0};
    spell_theory(&text, theory);
    tensor_file_set(&file, "format", "%s", FORMAT);
    tensor_file_set(&file, "format_version", "%d", FORMAT_VERSION);
    tensor_file_set(&file, "ltlfc_version", "%s", LTLFC_VERSION);
    tensor_file_set(&file, "theory", "%s", text_string(&text));
    for (size_t t = 0; t < grounding->weights.named.count; t++) {
        const NamedWeights *named = &grounding->weights.named.items[t];
        float *elements = arena_allocate(&arena, named->count + 1, sizeof *elements);
        weights_export(&grounding->weights, named, elements);
        if (t < theory->domain_count) {
            const ltlfc_domain *domain = &theory->domains[t];
            set_constants(&file, named->stored.name, domain);
            for (size_t i = 0; i < domain->fixed_count; i++)
                memcpy(elements + (size_t)domain->fixed[i] * domain->width,
                       domain->values + i * domain->width, domain->width * sizeof *elements);
        }
        VEC_PUSH(file.tensors, named->stored);
        file.tensors.items[t].data = elements;
    }
    bool ok = tensor_file_write(&file, path, error);
    tensor_file_free(&file);
    text_free(&text);
    arena_free(&arena);
    return ok;
}

static bool open_theory(TensorFile *file, const char *path, Error *error) {
    if (!tensor_file_read(file, path, error) ||
        !tensor_file_check_format(file, FORMAT, FORMAT_VERSION, error))
        return false;
    return tensor_file_get(file, "theory") ||
           fail(error, STATUS_INPUT, "%s is damaged: it has no theory", path);
}

/* Leaves the names empty unless the metadata is a list of strings. */
static void read_constants(const TensorFile *file, const char *key, Names *names) {
    const char *text = tensor_file_get(file, key);
    json_t *list = text ? json_loads(text, 0, NULL) : NULL;
    for (size_t i = 0; i < json_array_size(list) && json_is_string(json_array_get(list, i)); i++)
        names_intern(names, json_string_value(json_array_get(list, i)));
    json_decref(list);
}

static bool load_constants(const TensorFile *file, const NamedWeights *named,
                           const ltlfc_domain *domain, float *elements, Error *error) {
    if (domain->fixed_count == domain->constant_count)
        return true;
    Names saved = {0};
    read_constants(file, named->stored.name, &saved);
    StoredTensor wanted = named->stored;
    size_t width = domain->width;
    wanted.shape[0] = saved.list.count;
    float *rows =
        allocate_large(saved.list.count * width + 1, sizeof *rows, "the constants", error);
    bool ok = rows && tensor_file_load(file, &wanted, rows, error);
    for (size_t c = 0; ok && c < domain->constant_count; c++) {
        uint32_t row = names_find(&saved, domain->constants[c]);
        if (row != NAME_ABSENT)
            memcpy(elements + c * width, rows + row * width, width * sizeof *rows);
        else if (named->places[c * width] != NOT_LEARNED)
            ok = fail(error, STATUS_INPUT, "%s has no vector for the constant '%s' of %s",
                      file->path, domain->constants[c], domain->name);
    }
    free(rows);
    names_free(&saved);
    return ok;
}

static bool load_tensor(Grounding *grounding, const TensorFile *file, size_t t, Error *error) {
    const ltlfc_theory *theory = grounding->theory;
    const NamedWeights *named = &grounding->weights.named.items[t];
    float *elements = allocate(named->count + 1, sizeof *elements);
    bool ok = t < theory->domain_count
                  ? load_constants(file, named, &theory->domains[t], elements, error)
                  : tensor_file_load(file, &named->stored, elements, error);
    for (size_t i = 0; ok && i < named->count; i++)
        if (!isfinite(elements[i]))
            ok = fail(error, STATUS_INPUT, "%s: %s holds a number that is not finite", file->path,
                      named->stored.name);
    if (ok)
        weights_import(&grounding->weights, named, elements);
    free(elements);
    return ok;
}

bool theory_load(Grounding *grounding, const char *path, Error *error) {
    TensorFile file = {0};
    bool ok = open_theory(&file, path, error);
    for (size_t t = 0; ok && t < grounding->weights.named.count; t++)
        ok = load_tensor(grounding, &file, t, error);
    Text own = {0};
    spell_theory(&own, grounding->theory);
    if (ok && strcmp(text_string(&own), tensor_file_get(&file, "theory")) != 0)
        fprintf(stderr,
                "note: %s was saved from another knowledge base; using its weights with this "
                "one's facts and rules\n",
                path);
    text_free(&own);
    tensor_file_free(&file);
    return ok;
}

bool theory_load_text(Text *out, const char *path, Error *error) {
    TensorFile file = {0};
    bool ok = open_theory(&file, path, error);
    if (ok)
        text_add(out, tensor_file_get(&file, "theory"));
    tensor_file_free(&file);
    return ok;
}
