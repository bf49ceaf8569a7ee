/* What the fuzz targets share. */
#ifndef TESTS_FUZZING_H
#define TESTS_FUZZING_H

#include "base/file.h"
#include "base/memory.h"
#include "syntax/source.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition, const char *text) {
    if (!condition) {
        fprintf(stderr, "%s\n", text);
        abort();
    }
}

/* As much of the input as is UTF-8 text, which is all that a parser gets. Release with free. */
static inline char *text_of(const uint8_t *data, size_t size) {
    size_t length = utf8_prefix((const char *)data, size);
    return memcpy(allocate(length + 1, 1), data, length);
}

static inline Source source_of(const char *text) {
    static FILE *sink;
    sink = sink ? sink : fopen("/dev/null", "w");
    return (Source){.path = "fuzz", .text = text, .length = strlen(text), .warnings = sink};
}

static inline void check_failure(const Error *error) {
    require(error->status == STATUS_INPUT || error->status == STATUS_LIMIT, error->message);
    require(strncmp(error->message, "fuzz", strlen("fuzz")) == 0, error->message);
}

#endif
