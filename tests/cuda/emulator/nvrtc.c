/* NVRTC's functions, over $EMULATED_COMPILER, which is compile.sh. Each program is left in a folder
 * under $EMULATED_PROGRAMS, where the tests find its source to give to nvcc. */
#include "cuda/api.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define NVRTC_PROTOTYPE(name, ...) nvrtcResult name(__VA_ARGS__);
EACH_NVRTC_FUNCTION(NVRTC_PROTOTYPE)

enum { CREATION_FAILURE = 2, INVALID_PROGRAM = 4, INVALID_OPTION = 5, COMPILATION = 6 };

struct _nvrtcProgram {
    char source[PATH_MAX], image[PATH_MAX], log[PATH_MAX];
};

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
    char folder[PATH_MAX / 2];
    snprintf(folder, sizeof folder, "%s/program-XXXXXX", getenv("EMULATED_PROGRAMS"));
    if (header_count || headers || header_names || !mkdtemp(folder) ||
        !(*program = malloc(sizeof **program)))
        return CREATION_FAILURE;
    snprintf((*program)->source, PATH_MAX, "%s/%s", folder, name);
    snprintf((*program)->image, PATH_MAX, "%s/image", folder);
    snprintf((*program)->log, PATH_MAX, "%s/log", folder);
    FILE *file = fopen((*program)->source, "w");
    return file && (fputs(source, file) >= 0) + (fclose(file) == 0) == 2 ? 0 : CREATION_FAILURE;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    free(*program);
    return 0;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count,
                                const char *const *options) {
    char *argv[] = {getenv("EMULATED_COMPILER"),
                    "-D__CUDACC_RTC__",
                    "-shared",
                    program->source,
                    "-o",
                    program->image,
                    NULL};
    posix_spawn_file_actions_t actions;
    pid_t process;
    int status = 1;
    if (option_count < 1 || strcmp(options[0], "--gpu-architecture=sm_75") != 0)
        return INVALID_OPTION;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 2, program->log, O_WRONLY | O_CREAT, 0600);
    if (argv[0] && posix_spawn(&process, argv[0], &actions, NULL, argv, environ) == 0)
        waitpid(process, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 ? 0 : COMPILATION;
}

static nvrtcResult measure(const char *path, size_t *bytes) {
    struct stat status = {0};
    int failed = stat(path, &status);
    *bytes = (size_t)status.st_size;
    return failed ? INVALID_PROGRAM : 0;
}

static size_t fetch(const char *path, char *to) {
    size_t bytes;
    FILE *file = measure(path, &bytes) == 0 ? fopen(path, "r") : NULL;
    bytes = file ? fread(to, 1, bytes, file) : 0;
    if (file)
        fclose(file);
    return bytes;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
    measure(program->log, bytes);
    ++*bytes;
    return 0;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
    log[fetch(program->log, log)] = '\0';
    return 0;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
    return measure(program->image, bytes);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image) {
    return fetch(program->image, image) > 0 ? 0 : INVALID_PROGRAM;
}
