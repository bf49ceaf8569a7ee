/* Any bytes are tensors that lie inside the file, or an error that names it. */
#include "base/safetensors.h"
#include "fuzzing.h"

static void check_tensor(const TensorFile *file, const StoredTensor *tensor) {
    require(tensor_bytes(tensor) <= file->bytes.length, "a tensor is larger than its file");
    void *copy = allocate(tensor_bytes(tensor) + 1, 1);
    Error error;
    if (!tensor_file_load(file, tensor, copy, &error))
        check_file_failure(&error, file->path);
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    MemoryFile input = file_of(data, size);
    TensorFile file = {0};
    Error error;
    bool read = tensor_file_read(&file, input.path, &error);
    for (size_t i = 0; read && i < file.tensors.count; i++)
        check_tensor(&file, &file.tensors.items[i]);
    if (!read || !tensor_file_check_format(&file, "ltlfc-model", 1, &error))
        check_file_failure(&error, input.path);
    tensor_file_free(&file);
    close(input.descriptor);
    return 0;
}
