/* Named tensors and text metadata in the safetensors format, which Python reads too. We add a
 * "checksum" entry to the metadata, so that a damaged file is told from a whole one. */
#ifndef BASE_SAFETENSORS_H
#define BASE_SAFETENSORS_H

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdint.h>

enum { MAX_TENSOR_RANK = 4 };

typedef enum {
    TENSOR_F32,
    TENSOR_F64,
    TENSOR_U8,
    TENSOR_U32,
    TENSOR_U64,
    TENSOR_I64,
    TENSOR_F16,
    TENSOR_BF16,
    TENSOR_F8_E5M2,
    TENSOR_F8_E4M3,
} TensorType;

typedef struct {
    const char *name;
    TensorType type;
    uint32_t rank;
    size_t shape[MAX_TENSOR_RANK];
    const void *data; /* row-major; not aligned when it was read from a file */
} StoredTensor;

/* Zero is empty. To write one, push tensors (their names and data are borrowed) and set text. */
typedef struct {
    VEC(StoredTensor) tensors;
    json_t *metadata; /* an object of strings */
    const char *path; /* that it was read from */
    json_t *header;
    Text bytes;
} TensorFile;

size_t tensor_bytes(const StoredTensor *tensor);
bool tensor_holds_floats(const StoredTensor *tensor);
/* An element of a tensor that does. */
double tensor_float(const StoredTensor *tensor, size_t index);

/* The value is UTF-8. */
void tensor_file_set(TensorFile *file, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);
/* Prints the value with json_dumps and these flags, and releases it. */
void tensor_file_set_json(TensorFile *file, const char *key, size_t flags, json_t *value);
/* NULL when absent. */
const char *tensor_file_get(const TensorFile *file, const char *key);
/* The entry parsed, to be released; NULL when absent or no JSON. */
json_t *tensor_file_get_json(const TensorFile *file, const char *key);
const StoredTensor *tensor_file_find(const TensorFile *file, const char *name);

/* The path holds its old contents or the new ones, whatever happens. */
bool tensor_file_write(const TensorFile *file, const char *path, Error *error);
/* Into an empty file, which the caller frees even on failure. */
bool tensor_file_read(TensorFile *file, const char *path, Error *error);

/* Checks the "format" and "format_version" entries: this kind of file, and no newer than we know.
 */
bool tensor_file_check_format(const TensorFile *file, const char *format, unsigned newest_version,
                              Error *error);
/* Copies out the tensor that has the name, type and shape of `wanted`, or says how it differs. */
bool tensor_file_load(const TensorFile *file, const StoredTensor *wanted, void *destination,
                      Error *error);

void tensor_file_free(TensorFile *file);

#endif
