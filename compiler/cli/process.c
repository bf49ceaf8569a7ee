#include "cli/process.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CAPTURED_BYTES = 1 << 30, OPEN_FOLDERS = 16 };

bool process_start(const char *const *argv, const char *output, pid_t *process, Error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
    else
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawnp(process, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause == 0 || fail(error, STATUS_SYSTEM, "cannot run %s: %s", argv[0], strerror(cause));
}

bool process_wait(pid_t process, const char *name, Error *error) {
    int status;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return fail(error, STATUS_SYSTEM, "cannot wait for %s: %s", name, strerror(errno));
    if (WIFSIGNALED(status))
        return fail(error, STATUS_SYSTEM, "%s was stopped: %s", name, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return fail(error, STATUS_SYSTEM, "%s failed with status %d", name, WEXITSTATUS(status));
    return true;
}

bool process_capture(const char *const *argv, Text *printed, Error *error) {
    Text folder = {0}, path = {0};
    if (!scratch_create(&folder, error))
        return false;
    text_format(&path, "%s/output", folder.bytes);
    pid_t process;
    bool ok = process_start(argv, path.bytes, &process, error) &&
              process_wait(process, argv[0], error) &&
              file_read(path.bytes, MAX_CAPTURED_BYTES, printed, error);
    text_free(&path);
    scratch_remove(&folder);
    return ok;
}

void interrupt_hold(bool held) {
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(held ? SIG_BLOCK : SIG_UNBLOCK, &interrupt, NULL);
}

bool scratch_create(Text *path, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    text_format(path, "%s/ltlfc-XXXXXX", parent);
    if (mkdtemp(path->bytes))
        return true;
    error_set(error, STATUS_SYSTEM, "cannot make a folder in %s: %s", parent, strerror(errno));
    text_free(path);
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void scratch_remove(Text *path) {
    if (path->bytes)
        nftw(path->bytes, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    text_free(path);
}
