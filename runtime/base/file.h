/* Reading whole files, and paths. Writing is in base/output.h. */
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

/* Like mkdir -p. */
bool make_directories(const char *path, Error *error);

/* The part after the last slash. */
const char *path_base(const char *path);
/* Ignores letter case; `extension` includes its dot. */
bool path_has_extension(const char *path, const char *extension);
/* Appends `path` as seen from the folder that holds the file `neighbour`. */
void path_beside(Text *out, const char *neighbour, const char *path);

#endif
