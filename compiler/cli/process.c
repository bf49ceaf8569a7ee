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

static bool spawn(const char *const *argv, const char *output, bool with_errors, pid_t *process,
                  Error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
    else
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (with_errors)
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    int cause = posix_spawnp(process, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause == 0 || fail(error, STATUS_SYSTEM, "cannot run %s: %s", argv[0], strerror(cause));
}

bool process_start(const char *const *argv, const char *output, pid_t *process, Error *error) {
    return spawn(argv, output, false, process, error);
}

/* A signal is passed on to the process's group, and then left pending for us. */
static pid_t wait_or_stop(pid_t process, int *status) {
    const struct timespec patience = {.tv_nsec = 100000000}; /* another thread may take SIGCHLD */
    sigset_t awaited = signals_that_end(), before;
    sigaddset(&awaited, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &awaited, &before);
    pid_t ended;
    while ((ended = waitpid(process, status, WNOHANG)) == 0) {
        int arrived = sigtimedwait(&awaited, NULL, &patience);
        if (arrived > 0 && arrived != SIGCHLD) {
            kill(-process, SIGTERM);
            raise(arrived);
            ended = waitpid(process, status, 0);
            break;
        }
    }
    signals_release(&before);
    return ended;
}

bool process_wait(pid_t process, const char *name, Error *error) {
    int status;
    if (wait_or_stop(process, &status) < 0)
        return fail(error, STATUS_SYSTEM, "cannot wait for %s: %s", name, strerror(errno));
    if (WIFSIGNALED(status))
        return fail(error, STATUS_SYSTEM, "%s was stopped: %s", name, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return fail(error, STATUS_SYSTEM, "%s failed with status %d", name, WEXITSTATUS(status));
    return true;
}

bool process_capture(const char *const *argv, Text *printed, Error *error) {
    Text folder = {0}, path = {0};
    sigset_t before = signals_hold();
    bool ok = scratch_create(&folder, error);
    text_format(&path, "%s/output", text_string(&folder));
    pid_t process;
    ok = ok && process_start(argv, path.bytes, &process, error) &&
         process_wait(process, argv[0], error) &&
         file_read(path.bytes, MAX_CAPTURED_BYTES, printed, error);
    text_free(&path);
    scratch_remove(&folder);
    signals_release(&before);
    return ok;
}

bool process_succeeds(const char *const *argv) {
    pid_t process;
    Error unused;
    return spawn(argv, "/dev/null", true, &process, &unused) &&
           process_wait(process, argv[0], &unused);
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
