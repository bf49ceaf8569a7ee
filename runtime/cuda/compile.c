#include "cuda/compile.h"

#include "base/file.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/output.h"

#include <dlfcn.h>
#include <glob.h>
#include <string.h>

enum { OLDEST_NVRTC = 12, MAX_CACHED_BYTES = 1 << 30 };

#define NVRTC_POINTER(name, ...)                                    \
    nvrtcResult (*name)(__VA_ARGS__); /* NOLINT: it declares a name \
                                       */

typedef struct {
    EACH_NVRTC_FUNCTION(NVRTC_POINTER)
} Nvrtc;

/* What a newer NVRTC writes, the driver could not load. */
static void *find_library(int driver_major, Arena *arena) {
    const char *chosen = getenv("LTLFC_NVRTC"), *home = getenv("CUDA_HOME");
    if (chosen)
        return dlopen(chosen, RTLD_NOW);
    const char *folders[] = {"", arena_format(arena, "%s/lib64/", home ? home : "/usr/local/cuda")};
    void *library = NULL;
    for (int major = driver_major; major >= OLDEST_NVRTC; major--)
        for (size_t i = 0; !library && i < COUNT_OF(folders); i++)
            library = dlopen(arena_format(arena, "%slibnvrtc.so.%d", folders[i], major), RTLD_NOW);
    return library;
}

/* NVRTC loads these by name, and some of its releases do not look beside themselves. */
static void load_builtins(void *function, Arena *arena) {
    Dl_info library;
    glob_t found;
    if (!dladdr(function, &library))
        return;
    int folder = (int)(path_base(library.dli_fname) - library.dli_fname);
    if (glob(arena_format(arena, "%.*slibnvrtc-builtins.so.*", folder, library.dli_fname), 0, NULL,
             &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        dlopen(found.gl_pathv[i], RTLD_NOW);
    globfree(&found);
}

static bool load_nvrtc(Nvrtc *nvrtc, int driver_major, Arena *arena, Error *error) {
    if (driver_major < OLDEST_NVRTC)
        return fail(error, STATUS_SYSTEM, "NVIDIA's driver runs CUDA %d, and %d or later is needed",
                    driver_major, OLDEST_NVRTC);
    void *library = find_library(driver_major, arena);
    bool whole = library != NULL;
#define FIND(name, ...) whole = whole && (*(void **)&nvrtc->name = dlsym(library, #name));
    EACH_NVRTC_FUNCTION(FIND)
    if (whole)
        load_builtins(*(void **)&nvrtc->nvrtcCompileProgram, arena);
    return whole ||
           fail(error, STATUS_SYSTEM,
                "NVRTC, which compiles the kernels, is missing (%s). It comes with the CUDA "
                "toolkit and with PyTorch: set CUDA_HOME, or LTLFC_NVRTC to the library's path",
                dlerror());
}

static bool run_nvrtc(const Nvrtc *nvrtc, const char *source, int architecture, Text *image,
                      Arena *arena, Error *error) {
    const char *options[] = {arena_format(arena, "--gpu-architecture=sm_%d", architecture),
                             "--std=c++17", "--device-as-default-execution-space"};
    nvrtcProgram program;
    size_t bytes = 0;
    if (nvrtc->nvrtcCreateProgram(&program, source, "kernels.cu", 0, NULL, NULL) != 0)
        return fail(error, STATUS_SYSTEM, "NVRTC could not start");
    bool ok = nvrtc->nvrtcCompileProgram(program, COUNT_OF(options), options) == 0;
    (ok ? nvrtc->nvrtcGetCUBINSize : nvrtc->nvrtcGetProgramLogSize)(program, &bytes);
    char *output = arena_allocate(arena, bytes + 1, 1);
    (ok ? nvrtc->nvrtcGetCUBIN : nvrtc->nvrtcGetProgramLog)(program, output);
    nvrtc->nvrtcDestroyProgram(&program);
    if (ok)
        text_add_bytes(image, output, bytes);
    return ok || fail(error, STATUS_SYSTEM, "NVRTC could not compile the kernels for sm_%d:\n%s",
                      architecture, output);
}

/* NULL if there is no place for one. */
static const char *cache_folder(Arena *arena) {
    const char *own = getenv("LTLFC_CACHE"), *common = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    return own && *own         ? arena_format(arena, "%s/cuda", own)
           : common && *common ? arena_format(arena, "%s/ltlfc/cuda", common)
           : home              ? arena_format(arena, "%s/.cache/ltlfc/cuda", home)
                               : NULL;
}

/* An entry is the source with its NUL, and then the image. */
static bool recall(const char *path, const char *source, Text *image) {
    Text entry = {0};
    Error ignored;
    size_t key = strlen(source) + 1;
    bool found = file_read(path, MAX_CACHED_BYTES, &entry, &ignored) && entry.length > key &&
                 memcmp(entry.bytes, source, key) == 0;
    if (found)
        text_add_bytes(image, entry.bytes + key, entry.length - key);
    text_free(&entry);
    return found;
}

/* A cache that cannot be written costs only time. */
static void remember(const char *folder, const char *path, const char *source, const Text *image) {
    Text entry = {0};
    Error ignored;
    text_add_bytes(&entry, source, strlen(source) + 1);
    text_add_bytes(&entry, image->bytes, image->length);
    if (make_directories(folder, &ignored))
        output_write((Destination){.path = path, .kind = FILE_RESULT}, &entry, &ignored);
    text_free(&entry);
}

bool cuda_compile(const char *source, GpuTraits traits, Text *image, Error *error) {
    Arena arena = {0};
    Nvrtc nvrtc;
    const char *folder = cache_folder(&arena);
    const char *path = arena_format(&arena, "%s/trainer-%08x-sm_%d-cuda%d", folder ? folder : "",
                                    hash_string(source), traits.architecture, traits.driver_major);
    bool ok = folder && recall(path, source, image);
    if (!ok) {
        ok = load_nvrtc(&nvrtc, traits.driver_major, &arena, error) &&
             run_nvrtc(&nvrtc, source, traits.architecture, image, &arena, error);
        if (ok && folder)
            remember(folder, path, source, image);
    }
    arena_free(&arena);
    return ok;
}
