#include "logs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_log(data, size, LOG_XES);
    return 0;
}
