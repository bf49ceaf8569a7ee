/* A text file of any size, gzipped or not, read block by block as UTF-8. Its encoding is what the
 * user names or the file declares, and is never guessed. */
#ifndef BASE_STREAM_H
#define BASE_STREAM_H

#include "base/error.h"

#include <stddef.h>

enum { STREAM_BLOCK_BYTES = 1 << 18 };

typedef struct Stream Stream;

/* "-" is standard input. `encoding` is a name that iconv knows, or NULL. A byte order mark comes
 * before it, and an XML declaration after it. NULL on failure, which includes a file in a
 * well-known binary format. */
Stream *stream_open(const char *path, const char *encoding, Error *error);
/* The encoding that is being converted; NULL if the bytes come as they are. */
const char *stream_encoding(const Stream *stream);
/* Fills a block of STREAM_BLOCK_BYTES; `length` is 0 at the end. A byte that the encoding lacks
 * comes as one that UTF-8 lacks, so that the reader can tell its line. */
bool stream_read(Stream *stream, char *block, size_t *length, Error *error);
void stream_close(Stream *stream);

#endif
