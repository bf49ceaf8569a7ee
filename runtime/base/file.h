/* Whole files in, and files out that appear whole or not at all. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/text.h"

#include <stdio.h>

/* Appends the file's bytes to `contents`; "-" is standard input. */
bool file_read(const char *path, size_t max_bytes, Text *contents, Error *error);

/* As file_read, for UTF-8 text: drops a byte order mark and refuses any other encoding. */
bool file_read_text(const char *path, size_t max_bytes, Text *contents, Error *error);

/* How many of these bytes, from the start, are UTF-8 text without a NUL. */
size_t utf8_prefix(const char *bytes, size_t length);

/* A file being written beside its final path. */
typedef struct {
    FILE *stream;
    const char *path;
    Text target, temporary; /* no temporary when the path is a device or a pipe */
} Output;

bool output_open(Output *output, const char *path, bool executable, Error *error);
/* Checks every write, syncs and renames into place. Releases the output either way. */
bool output_commit(Output *output, Error *error);
void output_discard(Output *output);

bool file_write(const char *path, const void *bytes, size_t length, Error *error);

/* Like mkdir -p. */
bool make_directories(const char *path, Error *error);

/* The part after the last slash. */
const char *path_base(const char *path);
/* Ignores letter case; `extension` includes its dot. */
bool path_has_extension(const char *path, const char *extension);
/* Appends `path` as seen from the folder that holds the file `neighbour`. */
void path_beside(Text *out, const char *neighbour, const char *path);

#endif
