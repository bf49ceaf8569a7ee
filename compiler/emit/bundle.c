#include "emit/bundle.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

Text *bundle_add(Bundle *bundle, const char *path_format, ...) {
    Text path = {0};
    va_list arguments;
    va_start(arguments, path_format);
    text_vformat(&path, path_format, arguments);
    va_end(arguments);
    BundleFile *file = arena_allocate(&bundle->arena, 1, sizeof *file);
    file->path = arena_copy(&bundle->arena, text_string(&path), path.length);
    text_free(&path);
    VEC_PUSH(bundle->files, file);
    return &file->contents;
}

static bool write_draft(const char *draft, const char *path, const Text *contents, Arena *arena,
                        Error *error) {
    if (!make_directories(arena_copy(arena, path, (size_t)(path_base(path) - path)), error))
        return false;
    FILE *stream = fopen(draft, "wbx");
    bool ok =
        stream && fwrite(text_string(contents), 1, contents->length, stream) == contents->length;
    if (stream && fclose(stream) != 0)
        ok = false;
    return ok || fail(error, STATUS_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

bool bundle_write(const Bundle *bundle, const char *folder, Error *error) {
    Arena arena = {0};
    size_t count = bundle->files.count, begun = 0;
    const char **paths = arena_allocate(&arena, count, sizeof *paths);
    const char **drafts = arena_allocate(&arena, count, sizeof *drafts);
    bool ok = make_directories(folder, error);
    for (; ok && begun < count; begun++) {
        const BundleFile *file = bundle->files.items[begun];
        paths[begun] = arena_format(&arena, "%s/%s", folder, file->path);
        drafts[begun] = arena_format(&arena, "%s.%ld.tmp", paths[begun], (long)getpid());
        ok = write_draft(drafts[begun], paths[begun], &file->contents, &arena, error);
    }
    for (size_t i = 0; i < begun; i++) {
        if (ok && rename(drafts[i], paths[i]) != 0)
            ok = fail(error, STATUS_SYSTEM, "cannot write %s: %s", paths[i], strerror(errno));
        if (!ok)
            unlink(drafts[i]);
    }
    arena_free(&arena);
    return ok;
}

void bundle_free(Bundle *bundle) {
    for (size_t i = 0; i < bundle->files.count; i++)
        text_free(&bundle->files.items[i]->contents);
    free(bundle->files.items);
    arena_free(&bundle->arena);
    *bundle = (Bundle){0};
}
