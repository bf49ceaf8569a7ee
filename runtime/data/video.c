#include "data/video.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The "file:" and the whitelist keep a name, or a playlist, from being taken for an address. */
static int start_ffmpeg(const char *path, Shape shape, int output, pid_t *process) {
    Arena arena = {0};
    const char *input = arena_format(&arena, "file:%s", path);
    const char *scale = arena_format(&arena, "scale=%u:%u:flags=area", shape.width, shape.height);
    const char *format = shape.channels == 3 ? "rgb24" : "gray";
    const char *argv[] = {
        "ffmpeg",   "-nostdin",  "-v",          "error",    "-xerror", "-protocol_whitelist",
        "file",     "-i",        input,         "-map",     "0:v:0",   "-vf",
        scale,      "-fps_mode", "passthrough", "-pix_fmt", format,    "-f",
        "rawvideo", "-",         NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    int cause = posix_spawnp(process, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    arena_free(&arena);
    return cause;
}

static bool succeeded(pid_t process) {
    int status;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool video_read(const char *path, Shape shape, FrameHandler *handler, void *context, Error *error) {
    int ends[2];
    FILE *stream = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "rb") : NULL;
    if (!stream)
        return fail(error, STATUS_SYSTEM, "cannot make a pipe for ffmpeg: %s", strerror(errno));
    pid_t process;
    int cause = start_ffmpeg(path, shape, ends[1], &process);
    close(ends[1]);
    uint8_t *pixels = allocate(shape_size(shape), 1);
    size_t frames = 0;
    bool ok = cause == 0 ||
              fail(error, STATUS_INPUT,
                   "%s is no .npy or .csv file, so it is read as a video, which needs the ffmpeg "
                   "program: %s",
                   path, strerror(cause));
    for (; ok && fread(pixels, shape_size(shape), 1, stream) == 1; frames++)
        ok = handler(context, pixels, error);
    free(pixels);
    fclose(stream);
    bool whole = cause == 0 && succeeded(process) && frames > 0;
    return ok && (whole || fail(error, STATUS_INPUT, "ffmpeg cannot read %s as a video", path));
}
