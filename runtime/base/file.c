#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool file_read(const char *path, size_t max_bytes, Text *contents, Error *error) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    char block[16384];
    size_t total = 0;
    for (size_t got; total <= max_bytes && (got = fread(block, 1, sizeof block, stream)) > 0;) {
        text_add_bytes(contents, block, got);
        total += got;
    }
    int cause = ferror(stream) ? errno : 0;
    if (stream != stdin)
        fclose(stream);
    if (cause)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(cause));
    if (total > max_bytes)
        return fail(error, STATUS_LIMIT, "%s is larger than the limit of %zu MiB", path,
                    max_bytes >> 20);
    return true;
}

size_t utf8_prefix(const char *bytes, size_t length) {
    static const unsigned least[] = {0, 0x80, 0x800, 0x10000};
    size_t at = 0;
    while (at < length && bytes[at] != '\0') {
        unsigned code = (unsigned char)bytes[at];
        if (code < 0x80) {
            at++;
            continue;
        }
        size_t more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
        if (code < 0xc0 || code > 0xf4 || at + more >= length)
            break;
        code &= 0x3fu >> more;
        for (size_t i = 1; i <= more; i++) {
            if ((bytes[at + i] & 0xc0) != 0x80)
                return at;
            code = code << 6 | (bytes[at + i] & 0x3fu);
        }
        if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
            break;
        at += more + 1;
    }
    return at;
}

bool file_read_text(const char *path, size_t max_bytes, Text *contents, Error *error) {
    if (!file_read(path, max_bytes, contents, error))
        return false;
    if (strncmp(text_string(contents), "\xef\xbb\xbf", 3) == 0) {
        contents->length -= 3;
        memmove(contents->bytes, contents->bytes + 3, contents->length + 1);
    }
    size_t valid = utf8_prefix(contents->bytes, contents->length), line = 1;
    if (valid == contents->length)
        return true;
    for (size_t i = 0; i < valid; i++)
        line += contents->bytes[i] == '\n';
    return fail(error, STATUS_INPUT, "%s:%zu: not UTF-8 text; save the file as UTF-8", path, line);
}

bool make_directories(const char *path, Error *error) {
    Text prefix = {0};
    bool ok = true;
    for (const char *c = path; ok && *c; c++) {
        text_add_char(&prefix, *c);
        if (c[1] == '/' || c[1] == '\0')
            ok = mkdir(prefix.bytes, 0777) == 0 || errno == EEXIST;
    }
    int cause = ok ? ENOTDIR : errno;
    text_free(&prefix);
    struct stat made;
    if (ok && stat(path, &made) == 0 && S_ISDIR(made.st_mode))
        return true;
    return fail(error, STATUS_SYSTEM, "cannot make the folder %s: %s", path, strerror(cause));
}

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && strcasecmp(path + length - wanted, extension) == 0;
}

void path_beside(Text *out, const char *neighbour, const char *path) {
    if (path[0] != '/')
        text_add_bytes(out, neighbour, (size_t)(path_base(neighbour) - neighbour));
    text_add(out, path);
}
