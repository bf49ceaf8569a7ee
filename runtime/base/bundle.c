#include "base/bundle.h"

#include "base/file.h"
#include "base/output.h"

#include <unistd.h>

Text *bundle_add(Bundle *bundle, const char *path_format, ...) {
    Text path = {0};
    va_list arguments;
    va_start(arguments, path_format);
    text_vformat(&path, path_format, arguments);
    va_end(arguments);
    BundleFile *file = arena_allocate(&bundle->arena, 1, sizeof *file);
    file->path = arena_keep(&bundle->arena, &path);
    VEC_PUSH(bundle->files, file);
    return &file->contents;
}

static bool make_folder_for(const char *path, Arena *arena, Error *error) {
    return make_directories(arena_copy(arena, path, (size_t)(path_base(path) - path)), error);
}

bool bundle_write(const Bundle *bundle, const char *folder, Error *error) {
    Arena arena = {0};
    size_t count = bundle->files.count;
    OutputFile *files = arena_allocate(&arena, count, sizeof *files);
    bool ok = true, written_before = false;
    for (size_t i = 0; ok && i < count; i++) {
        const BundleFile *file = bundle->files.items[i];
        const char *bytes = text_string(&file->contents);
        Destination to = {.path = arena_format(&arena, "%s/%s", folder, file->path),
                          .kind = origin_of(bytes, file->contents.length).kind};
        files[i] = (OutputFile){to, bytes, file->contents.length, false};
        if (to.kind != FILE_FOREIGN && output_origin(to.path).kind == to.kind)
            written_before = true;
        else if (to.kind != FILE_FOREIGN && access(to.path, F_OK) == 0)
            ok = output_allowed(to, error); /* refused before any folder is made */
    }
    for (size_t i = 0; ok && i < count; i++) {
        if (files[i].to.kind == FILE_FOREIGN) {
            files[i].to.kind = FILE_RESULT;
            files[i].vouched = written_before;
        }
        ok = make_folder_for(files[i].to.path, &arena, error);
    }
    ok = ok && output_write_all(files, count, error);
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
