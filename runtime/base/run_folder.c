#include "base/run_folder.h"

#include "base/file.h"
#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

const char *run_folder_file(RunFolder *folder, const char *name) {
    return arena_format(&folder->arena, "%s/%s", folder->path, name);
}

bool run_folder_open(RunFolder *folder, const char *path, const char *const *results,
                     Error *error) {
    *folder = (RunFolder){0};
    if (!make_directories(path, error))
        return false;
    folder->path = path;
    folder->model = run_folder_file(folder, "model.safetensors");
    /* The folder itself is locked, so a killed run leaves no lock file. A file system without
     * locks is no reason not to train. */
    folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, STATUS_INPUT, "%s is in use by another run; give each its own --out",
                    path);
    bool ok = output_allowed((Destination){.path = folder->model, .kind = FILE_MODEL}, error);
    for (; ok && *results; results++)
        ok = output_allowed(
            (Destination){.path = run_folder_file(folder, *results), .kind = FILE_RESULT}, error);
    return ok;
}

/* A run that is repeated gives the same model, of which one copy is enough. */
static bool holds(const char *path, const Text *model) {
    Text kept = {0};
    Error unread;
    bool same = file_read(path, model->length, &kept, &unread) && kept.length == model->length &&
                memcmp(kept.bytes, model->bytes, kept.length) == 0;
    text_free(&kept);
    return same;
}

bool run_folder_keep_model(RunFolder *folder, Error *error) {
    bool wanted = !folder->model_kept && output_origin(folder->model).kind == FILE_MODEL;
    folder->model_kept = true;
    if (!wanted)
        return true;
    Text model = {0};
    const char *copy = NULL;
    bool ok = file_read(folder->model, SIZE_MAX, &model, error);
    for (unsigned n = 1; ok && (!copy || (access(copy, F_OK) == 0 && !holds(copy, &model))); n++)
        copy = arena_format(&folder->arena, "%s/model-%u.safetensors", folder->path, n);
    ok = ok && output_write((Destination){.path = copy, .kind = FILE_MODEL}, &model, error);
    if (ok)
        fprintf(stderr, "note: the earlier model is kept as %s\n", copy);
    else
        error_prefix(error, "cannot write %s without losing the earlier model: ", folder->model);
    text_free(&model);
    return ok;
}

void run_folder_close(RunFolder *folder) {
    if (folder->path && folder->lock >= 0)
        close(folder->lock);
    arena_free(&folder->arena);
    *folder = (RunFolder){0};
}
