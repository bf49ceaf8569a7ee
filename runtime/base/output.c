#include "base/output.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const char *path, Error *error) {
    return fail(error, STATUS_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

Origin output_origin(const char *path) {
    Origin origin = {FILE_FOREIGN, NULL};
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return origin;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return origin;
    void *bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes != MAP_FAILED) {
        origin = origin_of(bytes, (size_t)file.st_size);
        munmap(bytes, (size_t)file.st_size);
    }
    return origin;
}

static bool is_file(const char *path, const struct stat *file) {
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

/* Through a link, not over it. */
static const char *resolve(const char *path, Arena *arena) {
    char *real = realpath(path, NULL);
    const char *resolved = arena_format(arena, "%s", real ? real : path);
    free(real);
    return resolved;
}

static const char *folder_of(const char *path, Arena *arena) {
    return arena_format(arena, "%.*s.", (int)(path_base(path) - path), path);
}

bool same_destination(const char *a, const char *b) {
    struct stat file;
    if (stat(a, &file) == 0)
        return S_ISREG(file.st_mode) && is_file(b, &file);
    Arena arena = {0};
    bool same = strcmp(path_base(a), path_base(b)) == 0 && stat(folder_of(a, &arena), &file) == 0 &&
                is_file(folder_of(b, &arena), &file);
    arena_free(&arena);
    return same;
}

/* The open stream that a name such as /dev/stdout stands for, or NULL. If that leads to a file, the
 * shell has already chosen whether to keep its contents. */
static FILE *standard_stream(const char *path) {
    if (strncmp(path, "/dev/", 5) != 0 && strncmp(path, "/proc/", 6) != 0)
        return NULL;
    struct stat file;
    if (fstat(STDOUT_FILENO, &file) == 0 && is_file(path, &file))
        return stdout;
    return fstat(STDERR_FILENO, &file) == 0 && is_file(path, &file) ? stderr : NULL;
}

/* A device, a pipe or a standard stream, which is written directly. */
static bool is_special(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || standard_stream(path));
}

static int open_special(const char *path) {
    FILE *stream = standard_stream(path);
    if (!stream)
        return open(path, O_WRONLY | O_CLOEXEC);
    fflush(stream);
    return dup(fileno(stream));
}

static bool may_replace(Destination to, bool vouched, Error *error) {
    static const char *const KINDS[] = {[FILE_RESULT] = "a result",
                                        [FILE_PROGRAM] = "a program",
                                        [FILE_MODEL] = "a model",
                                        [FILE_DATA] = "a data set"};
    struct stat file;
    if (stat(to.path, &file) != 0)
        return true;
    if (S_ISDIR(file.st_mode))
        return fail(error, STATUS_SYSTEM, "cannot write %s: %s", to.path, strerror(EISDIR));
    if (is_special(to.path))
        return true;
    const char *inputs[] = {to.inputs[0], to.inputs[1], "/dev/stdin", "/proc/self/exe"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (is_file(inputs[i], &file))
            return fail(error, STATUS_INPUT, "the output would overwrite %s, which is an input",
                        to.path);
    FileKind kind = vouched || file.st_size == 0 ? to.kind : output_origin(to.path).kind;
    if (kind == FILE_FOREIGN)
        return fail(error, STATUS_INPUT,
                    "%s is not from ltlfc, and the output would overwrite it; write somewhere "
                    "else, or remove it",
                    to.path);
    return kind == to.kind ||
           fail(error, STATUS_INPUT,
                "%s holds %s, and %s would overwrite it; write somewhere else, or remove it",
                to.path, KINDS[kind], KINDS[to.kind]);
}

bool output_allowed(Destination to, Error *error) {
    Arena arena = {0};
    bool ok = may_replace(to, false, error) &&
              (is_special(to.path) ||
               access(folder_of(resolve(to.path, &arena), &arena), W_OK | X_OK) == 0 ||
               fail_to_write(to.path, error));
    arena_free(&arena);
    return ok;
}

/* A new file beside `target`, under a name that nothing else has. */
static int create_draft(const char *target, mode_t mode, Arena *arena, const char **draft) {
    for (unsigned attempt = 0;; attempt++) {
        *draft = arena_format(arena, "%s/.ltlfc-%ld-%.200s-%u.tmp", folder_of(target, arena),
                              (long)getpid(), path_base(target), attempt);
        int descriptor = open(*draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor < 0)
            *draft = NULL;
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static bool write_and_close(int descriptor, const OutputFile *file, bool sync, Error *error) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream)
        return fail_to_write(file->to.path, error);
    bool ok = (file->length == 0 || fwrite(file->bytes, file->length, 1, stream) == 1) &&
              fflush(stream) == 0 && (!sync || fsync(descriptor) == 0);
    ok = ok || fail_to_write(file->to.path, error);
    return (fclose(stream) == 0 || fail_to_write(file->to.path, error)) && ok;
}

typedef struct {
    const char *target, *path;
} Draft;

static bool write_draft(const OutputFile *file, bool sync, Draft *draft, Arena *arena,
                        Error *error) {
    bool is_program = file->to.kind == FILE_PROGRAM;
    draft->target = resolve(file->to.path, arena);
    int descriptor = create_draft(draft->target, is_program ? 0777 : 0666, arena, &draft->path);
    struct stat earlier;
    if (descriptor >= 0 && !is_program && stat(draft->target, &earlier) == 0)
        fchmod(descriptor, earlier.st_mode & 0777); /* what was private stays so */
    return write_and_close(descriptor, file, sync, error);
}

static void warn_of_other_product(const OutputFile *file) {
    const char *coming = file->length > 0 ? origin_of(file->bytes, file->length).what : NULL;
    const char *leaving = coming ? output_origin(file->to.path).what : NULL;
    if (leaving && strcmp(leaving, coming) != 0)
        fprintf(stderr, "warning: %s replaces %s in %s; to keep both, give each its own --name\n",
                coming, leaving, file->to.path);
}

bool output_write_all(const OutputFile *files, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (!may_replace(files[i].to, files[i].vouched, error))
            return false;
    for (size_t i = 0; i < count; i++) {
        warn_of_other_product(&files[i]);
        const char *path = files[i].to.path;
        if (is_special(path) && !write_and_close(open_special(path), &files[i], false, error))
            return false;
    }
    Arena arena = {0};
    Draft *drafts = arena_allocate(&arena, count, sizeof *drafts);
    bool ok = true, sync = count == 1; /* waiting for the disk thousands of times is too slow */
    sigset_t before = signals_hold();
    for (size_t i = 0; ok && i < count; i++)
        ok =
            is_special(files[i].to.path) || write_draft(&files[i], sync, &drafts[i], &arena, error);
    for (size_t i = 0; i < count; i++) {
        if (drafts[i].path && ok && rename(drafts[i].path, drafts[i].target) != 0)
            ok = fail_to_write(files[i].to.path, error);
        if (drafts[i].path && !ok)
            unlink(drafts[i].path);
    }
    signals_release(&before);
    arena_free(&arena);
    return ok;
}

bool output_write(Destination to, const Text *contents, Error *error) {
    return output_write_all(&(OutputFile){to, contents->bytes, contents->length, false}, 1, error);
}

/* On the disk that will take the output, which $TMPDIR may be too small for. */
static FILE *open_nameless(const char *path) {
    Arena arena = {0};
    const char *draft;
    sigset_t before = signals_hold();
    int descriptor = create_draft(resolve(path, &arena), 0600, &arena, &draft);
    if (descriptor >= 0)
        unlink(draft);
    signals_release(&before);
    arena_free(&arena);
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

bool output_open(Output *output, Destination to, Error *error) {
    *output = (Output){.to = to};
    if (!may_replace(to, false, error))
        return false;
    output->stream = is_special(to.path) ? tmpfile() : open_nameless(to.path);
    return output->stream || fail_to_write(to.path, error);
}

bool output_commit(Output *output, Error *error) {
    FILE *stream = output->stream;
    bool ok = fflush(stream) == 0 && !ferror(stream);
    size_t length = ok ? (size_t)ftello(stream) : 0;
    void *bytes = length ? mmap(NULL, length, PROT_READ, MAP_PRIVATE, fileno(stream), 0) : NULL;
    if (!ok || bytes == MAP_FAILED) {
        ok = fail_to_write(output->to.path, error);
    } else {
        ok = output_write_all(&(OutputFile){output->to, bytes, length, false}, 1, error);
        if (bytes)
            munmap(bytes, length);
    }
    output_discard(output);
    return ok;
}

void output_discard(Output *output) {
    if (output->stream)
        fclose(output->stream);
    output->stream = NULL;
}
