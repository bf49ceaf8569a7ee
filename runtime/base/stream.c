#include "base/stream.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

enum { LONGEST_CHARACTER = 16, DECLARATION_BYTES = 200 };

struct Stream {
    const char *path;
    gzFile file;
    char encoding[64]; /* empty if there is no converter */
    iconv_t converter;
    char raw[STREAM_BLOCK_BYTES + 1];
    size_t at, end; /* the raw bytes not yet handed on */
};

static bool inflate_into(Stream *stream, char *bytes, size_t room, size_t *length, Error *error) {
    int got = gzread(stream->file, bytes, (unsigned)room), code = Z_OK;
    gzerror(stream->file, &code);
    *length = got > 0 ? (size_t)got : 0;
    if (code == Z_ERRNO)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", stream->path, strerror(errno));
    if (code != Z_OK)
        return fail(error, STATUS_INPUT, "%s: the gzip data is %s at byte %lld", stream->path,
                    code == Z_BUF_ERROR ? "truncated" : "damaged",
                    (long long)gzoffset(stream->file));
    return true;
}

static bool refill(Stream *stream, Error *error) {
    size_t left = stream->end - stream->at, got;
    memmove(stream->raw, stream->raw + stream->at, left);
    bool ok = inflate_into(stream, stream->raw + left, STREAM_BLOCK_BYTES - left, &got, error);
    stream->at = 0;
    stream->end = left + got;
    return ok;
}

static bool check_is_text(const Stream *stream, Error *error) {
    static const char *const FORMATS[][2] = {
        {"PAR1", "a Parquet file"},
        {"ARROW1", "an Arrow or Feather file"},
        {"PK\3\4", "a zip archive or an Excel workbook"},
        {"\xd0\xcf\x11\xe0", "an Excel 97 workbook"},
        {"SQLite format 3", "an SQLite database"},
        {"\x89HDF", "an HDF5 file"},
        {"\x93NUMPY", "a NumPy array"},
        {"%PDF-", "a PDF document"},
        {"BZh91AY", "compressed by bzip2"},
        {"\3757zXZ", "compressed by xz"},
        {"\x28\xb5\x2f\xfd", "compressed by zstd"},
        {"7z\xbc\xaf", "a 7z archive"},
    };
    /* A table's first column may be called PAR1. */
    bool is_table = stream->raw[4] && strchr(",;\t|", stream->raw[4]);
    for (size_t i = 0; i < COUNT_OF(FORMATS) && !is_table; i++)
        if (has_prefix(stream->raw, FORMATS[i][0]))
            return fail(error, STATUS_INPUT,
                        "%s is %s; save what it holds as CSV, plain or gzipped", stream->path,
                        FORMATS[i][1]);
    return true;
}

/* Leaves `name` alone unless the file starts with <?xml ... encoding="name". */
static void read_declaration(const Stream *stream, char *name) {
    const char *end = memchr(stream->raw, '>', DECLARATION_BYTES);
    const char *key = has_prefix(stream->raw, "<?xml") && end
                          ? memmem(stream->raw, (size_t)(end - stream->raw), "encoding", 8)
                          : NULL;
    if (key)
        sscanf(key, "encoding = %*1[\"']%63[-A-Za-z0-9._:]", name);
}

static bool choose_encoding(Stream *stream, const char *named, Error *error) {
    char name[sizeof stream->encoding] = "UTF-8";
    if (has_prefix(stream->raw, "\xef\xbb\xbf"))
        stream->at = 3;
    else if (has_prefix(stream->raw, "\xff\xfe") || has_prefix(stream->raw, "\xfe\xff"))
        strcpy(name, stream->end > 3 && !stream->raw[2] && !stream->raw[3] ? "UTF-32" : "UTF-16");
    else if (named)
        snprintf(name, sizeof name, "%s", named);
    else
        read_declaration(stream, name);
    if (strcasecmp(name, "UTF-8") == 0)
        return true;
    /* iconv takes "" as the locale's encoding, and "//IGNORE" as leave to drop bytes. */
    bool is_name = *name && !strchr(name, '/');
    if (!is_name || (intptr_t)(stream->converter = iconv_open("UTF-8", name)) == -1)
        return fail(error, STATUS_INPUT, "%s: unknown encoding '%s'; `iconv -l` lists the names",
                    stream->path, name);
    memcpy(stream->encoding, name, sizeof name);
    return true;
}

Stream *stream_open(const char *path, const char *encoding, Error *error) {
    gzFile file = gzopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rbe");
    if (!file) {
        error_set(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    gzbuffer(file, STREAM_BLOCK_BYTES / 4); /* so that zlib inflates straight into a block */
    Stream *stream = allocate(1, sizeof *stream);
    stream->path = path;
    stream->file = file;
    if (refill(stream, error) && check_is_text(stream, error) &&
        choose_encoding(stream, encoding, error))
        return stream;
    stream_close(stream);
    return NULL;
}

const char *stream_encoding(const Stream *stream) {
    return *stream->encoding ? stream->encoding : NULL;
}

static bool convert(Stream *stream, char *block, size_t *length, Error *error) {
    size_t room = STREAM_BLOCK_BYTES;
    while (room > LONGEST_CHARACTER) {
        if (stream->end - stream->at < LONGEST_CHARACTER && !refill(stream, error))
            return false;
        char *raw = stream->raw + stream->at;
        size_t left = stream->end - stream->at, before = left;
        /* With no input, a converter gives up the character that it has held back. */
        size_t result = iconv(stream->converter, left ? &raw : NULL, &left, &block, &room);
        if (before == 0)
            break;
        if (result == (size_t)-1 && errno != E2BIG && left == before) {
            *block++ = '\xff';
            room--;
            left--;
        }
        stream->at = stream->end - left;
    }
    *length = STREAM_BLOCK_BYTES - room;
    return true;
}

bool stream_read(Stream *stream, char *block, size_t *length, Error *error) {
    if (stream_encoding(stream))
        return convert(stream, block, length, error);
    if (stream->at == stream->end)
        return inflate_into(stream, block, STREAM_BLOCK_BYTES, length, error);
    *length = stream->end - stream->at;
    memcpy(block, stream->raw + stream->at, *length);
    stream->at = stream->end;
    return true;
}

void stream_close(Stream *stream) {
    if (!stream)
        return;
    if (stream_encoding(stream))
        iconv_close(stream->converter);
    gzclose(stream->file);
    free(stream);
}
