/* The format: the header's length in 8 bytes, the header as JSON, then the tensors end to end.
 * Numbers are little-endian, as on every machine that we support. */
#include "base/safetensors.h"

#include "base/file.h"
#include "base/options.h"
#include "base/output.h"
#include "base/short_float.h"

#include <string.h>
#include <zlib.h>

#define MAX_FILE_BYTES ((size_t)4095 << 20)

static const struct {
    const char *name;
    size_t bytes;
    ShortFloat format;
} TYPES[] = {
    [TENSOR_F32] = {"F32", .bytes = 4},
    [TENSOR_F64] = {"F64", .bytes = 8},
    [TENSOR_U8] = {"U8", .bytes = 1},
    [TENSOR_U32] = {"U32", .bytes = 4},
    [TENSOR_U64] = {"U64", .bytes = 8},
    [TENSOR_I64] = {"I64", .bytes = 8},
    [TENSOR_F16] = {"F16", 2, {5, 10, false}},
    [TENSOR_BF16] = {"BF16", 2, {8, 7, false}},
    [TENSOR_F8_E5M2] = {"F8_E5M2", 1, {5, 2, false}},
    [TENSOR_F8_E4M3] = {"F8_E4M3", 1, {4, 3, true}},
};

size_t tensor_bytes(const StoredTensor *tensor) {
    size_t bytes = TYPES[tensor->type].bytes;
    for (uint32_t i = 0; i < tensor->rank; i++)
        if (__builtin_mul_overflow(bytes, tensor->shape[i], &bytes))
            return SIZE_MAX;
    return bytes;
}

bool tensor_holds_floats(const StoredTensor *tensor) {
    return tensor->type <= TENSOR_F64 || TYPES[tensor->type].format.exponent_bits > 0;
}

double tensor_float(const StoredTensor *tensor, size_t index) {
    union {
        uint32_t bits;
        float single;
        double wide;
    } number = {0};
    size_t bytes = TYPES[tensor->type].bytes;
    memcpy(&number, (const char *)tensor->data + index * bytes, bytes);
    if (tensor->type == TENSOR_F32)
        return number.single;
    return bytes == 8 ? number.wide : short_float_value(TYPES[tensor->type].format, number.bits);
}

void tensor_file_set(TensorFile *file, const char *key, const char *format, ...) {
    if (!file->metadata)
        file->metadata = json_object();
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(file->metadata, key, json_vsprintf(format, arguments));
    va_end(arguments);
}

void tensor_file_set_json(TensorFile *file, const char *key, size_t flags, json_t *value) {
    char *printed = json_dumps(value, flags);
    tensor_file_set(file, key, "%s", printed);
    free(printed);
    json_decref(value);
}

const char *tensor_file_get(const TensorFile *file, const char *key) {
    return json_string_value(json_object_get(file->metadata, key));
}

json_t *tensor_file_get_json(const TensorFile *file, const char *key) {
    const char *text = tensor_file_get(file, key);
    return text ? json_loads(text, 0, NULL) : NULL;
}

const StoredTensor *tensor_file_find(const TensorFile *file, const char *name) {
    for (size_t i = 0; i < file->tensors.count; i++)
        if (strcmp(file->tensors.items[i].name, name) == 0)
            return &file->tensors.items[i];
    return NULL;
}

static uLong crc_of(const char *name, const void *bytes, size_t length) {
    uLong crc = crc32_z(0, (const Bytef *)name, strlen(name) + 1);
    return length > 0 ? crc32_z(crc, bytes, length) : crc;
}

/* A sum over entries, so that it survives another writer's choice of order. */
static void format_checksum(const TensorFile *file, char checksum[9]) {
    uLong sum = 0;
    for (size_t i = 0; i < file->tensors.count; i++) {
        const StoredTensor *tensor = &file->tensors.items[i];
        sum += crc_of(tensor->name, tensor->data, tensor_bytes(tensor));
    }
    const char *key;
    json_t *value;
    json_object_foreach (file->metadata, key, value) {
        if (strcmp(key, "checksum") != 0)
            sum += crc_of(key, json_string_value(value), json_string_length(value));
    }
    snprintf(checksum, 9, "%08x", (unsigned)sum);
}

static json_t *describe_tensor(const StoredTensor *tensor, size_t offset) {
    json_t *shape = json_array();
    for (uint32_t i = 0; i < tensor->rank; i++)
        json_array_append_new(shape, json_integer((json_int_t)tensor->shape[i]));
    return json_pack("{s:s, s:o, s:[I, I]}", "dtype", TYPES[tensor->type].name, "shape", shape,
                     "data_offsets", (json_int_t)offset, (json_int_t)offset + tensor_bytes(tensor));
}

/* Widest elements first, which keeps each tensor aligned. */
static const StoredTensor **storage_order(const TensorFile *file) {
    const StoredTensor **order = allocate(file->tensors.count, sizeof *order), **next = order;
    for (size_t bytes = 8; bytes > 0; bytes /= 2)
        for (size_t i = 0; i < file->tensors.count; i++)
            if (TYPES[file->tensors.items[i].type].bytes == bytes)
                *next++ = &file->tensors.items[i];
    return order;
}

static char *print_header(const TensorFile *file, const StoredTensor *const *order) {
    char checksum[9];
    format_checksum(file, checksum);
    json_t *metadata = file->metadata ? json_copy(file->metadata) : json_object();
    json_object_set_new(metadata, "checksum", json_string(checksum));
    json_t *header = json_pack("{s:o}", "__metadata__", metadata);
    for (size_t i = 0, offset = 0; i < file->tensors.count; offset += tensor_bytes(order[i++]))
        json_object_set_new(header, order[i]->name, describe_tensor(order[i], offset));
    char *printed = json_dumps(header, JSON_COMPACT);
    json_decref(header);
    return printed;
}

bool tensor_file_write(const TensorFile *file, const char *path, Error *error) {
    Output output;
    if (!output_open(&output, (Destination){.path = path, .kind = FILE_MODEL}, error))
        return false;
    const StoredTensor **order = storage_order(file);
    char *header = print_header(file, order);
    uint64_t length = (strlen(header) + 7) / 8 * 8;
    fwrite(&length, sizeof length, 1, output.stream);
    fprintf(output.stream, "%-*s", (int)length, header);
    for (size_t i = 0; i < file->tensors.count; i++)
        if (tensor_bytes(order[i]) > 0)
            fwrite(order[i]->data, 1, tensor_bytes(order[i]), output.stream);
    free(header);
    free(order);
    return output_commit(&output, error);
}

static bool read_tensor(TensorFile *file, const char *name, json_t *entry, size_t data_start,
                        Error *error) {
    const char *type;
    json_t *shape;
    json_int_t start, end;
    if (json_unpack(entry, "{s:s, s:o, s:[I, I]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &start, &end) != 0 ||
        json_array_size(shape) > MAX_TENSOR_RANK || start < 0 || end < start)
        return fail(error, STATUS_INPUT, "%s is damaged: the entry for %s is malformed", file->path,
                    name);
    StoredTensor tensor = {.name = name, .rank = (uint32_t)json_array_size(shape)};
    while (tensor.type < COUNT_OF(TYPES) && strcmp(TYPES[tensor.type].name, type) != 0)
        tensor.type++;
    if (tensor.type == COUNT_OF(TYPES))
        return fail(error, STATUS_INPUT, "%s: %s has the type %s, which ltlfc does not use",
                    file->path, name, type);
    for (uint32_t i = 0; i < tensor.rank; i++)
        tensor.shape[i] = (size_t)json_integer_value(json_array_get(shape, i));
    if (tensor_bytes(&tensor) != (size_t)(end - start))
        return fail(error, STATUS_INPUT, "%s is damaged: the shape of %s does not fit its size",
                    file->path, name);
    if ((size_t)end > file->bytes.length - data_start)
        return fail(error, STATUS_INPUT, "%s is truncated: it ends inside %s", file->path, name);
    tensor.data = file->bytes.bytes + data_start + start;
    VEC_PUSH(file->tensors, tensor);
    return true;
}

static bool read_header(TensorFile *file, size_t *data_start, Error *error) {
    uint64_t length;
    if (file->bytes.length <= sizeof length || file->bytes.bytes[sizeof length] != '{')
        return fail(error, STATUS_INPUT, "%s is not a safetensors file", file->path);
    memcpy(&length, file->bytes.bytes, sizeof length);
    if (length > file->bytes.length - sizeof length)
        return fail(error, STATUS_INPUT, "%s is truncated: it ends inside its header", file->path);
    json_error_t cause;
    file->header = json_loadb(file->bytes.bytes + sizeof length, length, 0, &cause);
    *data_start = sizeof length + length;
    return file->header ||
           fail(error, STATUS_INPUT, "%s is damaged: in its header, %s", file->path, cause.text);
}

bool tensor_file_read(TensorFile *file, const char *path, Error *error) {
    file->path = path;
    size_t data_start;
    if (!file_read(path, MAX_FILE_BYTES, &file->bytes, error) ||
        !read_header(file, &data_start, error))
        return false;
    const char *name;
    json_t *entry;
    json_object_foreach (file->header, name, entry) {
        if (strcmp(name, "__metadata__") == 0)
            file->metadata = json_incref(entry);
        else if (!read_tensor(file, name, entry, data_start, error))
            return false;
    }
    char checksum[9];
    format_checksum(file, checksum);
    const char *stored = tensor_file_get(file, "checksum");
    if (stored && strcmp(stored, checksum) != 0)
        return fail(error, STATUS_INPUT, "%s is damaged: its contents do not match its checksum",
                    path);
    return true;
}

bool tensor_file_check_format(const TensorFile *file, const char *format, unsigned newest_version,
                              Error *error) {
    const char *found = tensor_file_get(file, "format");
    const char *version_text = tensor_file_get(file, "format_version");
    uint64_t version;
    if (!found || strcmp(found, format) != 0)
        return fail(error, STATUS_INPUT, "%s has the format '%s', but this program reads '%s'",
                    file->path, found ? found : "unnamed", format);
    if (!version_text || !parse_count(version_text, &version) || version == 0)
        return fail(error, STATUS_INPUT, "%s is damaged: it has no format version", file->path);
    if (version > newest_version)
        return fail(error, STATUS_INPUT,
                    "%s has format version %s, but this program reads up to %u; build it again "
                    "with a newer ltlfc",
                    file->path, version_text, newest_version);
    return true;
}

static Text describe_shape(const StoredTensor *tensor) {
    Text out = {0};
    text_format(&out, "%s[", TYPES[tensor->type].name);
    for (uint32_t i = 0; i < tensor->rank; i++)
        text_format(&out, "%s%zu", i ? ", " : "", tensor->shape[i]);
    text_add_char(&out, ']');
    return out;
}

bool tensor_file_load(const TensorFile *file, const StoredTensor *wanted, void *destination,
                      Error *error) {
    const StoredTensor *stored = tensor_file_find(file, wanted->name);
    if (!stored)
        return fail(error, STATUS_INPUT, "%s has no tensor %s", file->path, wanted->name);
    Text has = describe_shape(stored), needs = describe_shape(wanted);
    bool same = strcmp(has.bytes, needs.bytes) == 0;
    if (!same)
        error_set(error, STATUS_INPUT, "%s: %s is %s, but this program needs %s", file->path,
                  wanted->name, has.bytes, needs.bytes);
    else if (tensor_bytes(stored) > 0)
        memcpy(destination, stored->data, tensor_bytes(stored));
    text_free(&has);
    text_free(&needs);
    return same;
}

void tensor_file_free(TensorFile *file) {
    free(file->tensors.items);
    json_decref(file->metadata);
    json_decref(file->header);
    text_free(&file->bytes);
    *file = (TensorFile){0};
}
