#include "nn/import.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    const TensorFile *file;
    const Net *net;
    bool *used; /* for each of the file's tensors */
    Error *error;
} Importer;

static const char WEIGHT[] = "weight";

/* The length of the name before "weight", or -1 if it is not a layer's weight. */
static int module_length(const StoredTensor *stored) {
    int length = (int)strlen(stored->name) - (int)strlen(WEIGHT);
    bool ends = length >= 0 && strcmp(stored->name + length, WEIGHT) == 0;
    return ends && (length == 0 || stored->name[length - 1] == '.') ? length : -1;
}

static bool has_shape(const StoredTensor *stored, const Tensor *tensor) {
    bool same = stored->rank == tensor->rank;
    for (uint32_t i = 0; same && i < tensor->rank; i++)
        same = stored->shape[i] == tensor->shape[i];
    return same;
}

static void describe(Text *out, const StoredTensor *stored) {
    text_format(out, "%.60s [", stored->name);
    for (uint32_t i = 0; i < stored->rank; i++)
        text_format(out, "%s%zu", i ? ", " : "", stored->shape[i]);
    text_add_char(out, ']');
}

static bool refuse_shape(const Importer *importer, const Tensor *tensor) {
    enum { LISTED = 4 };
    const TensorFile *file = importer->file;
    StoredTensor wanted = {.name = "weight", .rank = tensor->rank};
    for (uint32_t i = 0; i < tensor->rank; i++)
        wanted.shape[i] = tensor->shape[i];
    Text needs = {0}, spare = {0};
    describe(&needs, &wanted);
    for (size_t i = 0, listed = 0; i < file->tensors.count && listed < LISTED; i++) {
        if (!importer->used[i] && module_length(&file->tensors.items[i]) >= 0) {
            text_add(&spare, listed++ ? ", " : "");
            describe(&spare, &file->tensors.items[i]);
        }
    }
    error_set(importer->error, STATUS_INPUT,
              "%s does not fit: the net needs a %s, but what is left in the file is %s. The net "
              "is '%s'; choose another with --net",
              file->path, text_string(&needs), spare.length ? text_string(&spare) : "no weight",
              net_description(importer->net));
    text_free(&needs);
    text_free(&spare);
    return false;
}

/* Whether the first difference between two names lies in a number, as in "fc2" and "fc10". */
static bool differ_by_number(const char *a, const char *b) {
    size_t i = 0;
    while (a[i] && a[i] == b[i])
        i++;
    int digits = !!isdigit((unsigned char)a[i]) + !!isdigit((unsigned char)b[i]);
    return digits == 2 || (digits == 1 && i > 0 && isdigit((unsigned char)a[i - 1]));
}

static const StoredTensor *find_weight(const Importer *importer, const Tensor *tensor) {
    const StoredTensor *first = NULL;
    for (size_t i = 0; i < importer->file->tensors.count; i++) {
        const StoredTensor *stored = &importer->file->tensors.items[i];
        if (importer->used[i] || module_length(stored) < 0 || !has_shape(stored, tensor))
            continue;
        if (first && !differ_by_number(first->name, stored->name)) {
            error_set(importer->error, STATUS_INPUT,
                      "%s: %s and %s have the same shape, and the file does not say which comes "
                      "first; number them, as nn.Sequential does",
                      importer->file->path, first->name, stored->name);
            return NULL;
        }
        if (!first || strverscmp(stored->name, first->name) < 0)
            first = stored;
    }
    if (!first)
        refuse_shape(importer, tensor);
    return first;
}

static bool take(Importer *importer, const StoredTensor *stored, const Tensor *tensor,
                 float *parameters) {
    const char *path = importer->file->path;
    importer->used[stored - importer->file->tensors.items] = true;
    if (!has_shape(stored, tensor))
        return fail(importer->error, STATUS_INPUT, "%s: %s should have %u values, like its weight",
                    path, stored->name, tensor->shape[0]);
    if (!tensor_holds_floats(stored))
        return fail(importer->error, STATUS_INPUT,
                    "%s: %s holds whole numbers; save the net before it is quantised", path,
                    stored->name);
    for (size_t i = 0; i < tensor->count; i++) {
        double value = tensor_float(stored, i);
        if (!(fabs(value) <= FLT_MAX))
            return fail(importer->error, STATUS_INPUT, "%s: %s holds %g, which no weight can be",
                        path, stored->name, value);
        parameters[tensor->offset + i] = (float)value;
    }
    return true;
}

/* `tensors` are the layer's weight and bias. */
static bool import_layer(Importer *importer, const Tensor *tensors, float *parameters) {
    const StoredTensor *weight = find_weight(importer, &tensors[0]);
    if (!weight || !take(importer, weight, &tensors[0], parameters))
        return false;
    Text name = {0};
    text_format(&name, "%.*sbias", module_length(weight), weight->name);
    const StoredTensor *bias = tensor_file_find(importer->file, text_string(&name));
    text_free(&name);
    memset(parameters + tensors[1].offset, 0, tensors[1].count * sizeof *parameters);
    return !bias || take(importer, bias, &tensors[1], parameters);
}

bool nets_import(Net *const *nets, size_t count, const TensorFile *file, float *parameters,
                 Error *error) {
    Importer importer = {file, NULL, allocate(file->tensors.count, sizeof(bool)), error};
    bool ok = true;
    for (size_t n = 0; ok && n < count; parameters += net_parameter_count(nets[n++])) {
        size_t tensor_count;
        const Tensor *tensors = net_tensors(importer.net = nets[n], &tensor_count);
        for (size_t i = 0; ok && i < tensor_count; i += 2)
            ok = import_layer(&importer, tensors + i, parameters);
    }
    for (size_t i = 0; ok && i < file->tensors.count; i++)
        if (!importer.used[i])
            ok = fail(error, STATUS_INPUT, "%s does not fit: the net '%s' has no place for %s",
                      file->path, net_description(nets[0]), file->tensors.items[i].name);
    free(importer.used);
    return ok;
}
