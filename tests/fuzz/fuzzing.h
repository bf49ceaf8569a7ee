/* What the fuzz targets share. */
#ifndef TESTS_FUZZING_H
#define TESTS_FUZZING_H

#include "base/file.h"
#include "base/memory.h"
#include "syntax/source.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

static inline FILE *sink(void) {
    static FILE *stream;
    stream = stream ? stream : fopen("/dev/null", "w");
    return stream;
}

static inline Source source_of(const char *text) {
    return (Source){.path = "fuzz", .text = text, .length = strlen(text), .warnings = sink()};
}

static inline void check_failure(const Error *error) {
    require(error->status == STATUS_INPUT || error->status == STATUS_LIMIT, error->message);
    require(strncmp(error->message, "fuzz", strlen("fuzz")) == 0, error->message);
}

/* For readers that take a path: a file in memory. */
typedef struct {
    int descriptor;
    char path[32];
} MemoryFile;

static inline MemoryFile file_of(const uint8_t *data, size_t size) {
    MemoryFile file = {.descriptor = memfd_create("fuzz", 0)};
    require(write(file.descriptor, data, size) == (ssize_t)size, "cannot hold the input");
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

static inline void check_file_failure(const Error *error, const char *path) {
    require(error->status == STATUS_INPUT || error->status == STATUS_LIMIT, error->message);
    require(strstr(error->message, path), error->message);
}

#endif
