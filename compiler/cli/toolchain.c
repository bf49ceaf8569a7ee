#include "cli/toolchain.h"

#include "base/file.h"
#include "base/output.h"
#include "cli/process.h"
#include "emit/runtime.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PRODUCT_BYTES = 1 << 30 };

typedef VEC(const char *) Words;

typedef struct {
    Product product;
    Linkage linkage;
    Text folder;
    Words compiler; /* $CC, our flags, then $CFLAGS, which therefore win */
    const char *compiler_name;
    Words sources;
    Arena arena;
} Build;

/* Splits at blanks outside quotes, as make's shell would, but expands nothing. */
static void add_words(Words *words, const char *line, Arena *arena) {
    Text word = {0};
    char quote = '\0';
    for (const char *c = line ? line : "";; c++) {
        if (*c == '\0' || (!quote && isspace((unsigned char)*c))) {
            if (word.length > 0)
                VEC_PUSH(*words, arena_copy(arena, word.bytes, word.length));
            text_clear(&word);
            if (*c == '\0')
                break;
        } else if (quote ? *c == quote : *c == '"' || *c == '\'') {
            quote = quote ? '\0' : *c;
        } else {
            text_add_char(&word, *c);
        }
    }
    text_free(&word);
}

static const char *in_folder(Build *build, const char *path) {
    return arena_format(&build->arena, "%s/%s", build->folder.bytes, path);
}

static void choose_compiler(Build *build) {
    Words *words = &build->compiler;
    add_words(words, getenv("CC"), &build->arena);
    if (words->count == 0)
        VEC_PUSH(*words, "cc");
    build->compiler_name = words->items[0];
    add_words(words, "-O2 -ffp-contract=fast -fno-math-errno", &build->arena);
    if (build->product == PRODUCT_LIBRARY)
        VEC_PUSH(*words, "-fPIC");
    if (build->product == PRODUCT_TRAINER) {
        add_words(words, "-std=c11 -D_GNU_SOURCE -pthread " RUNTIME_INCLUDES, &build->arena);
        VEC_PUSH(*words, arena_format(&build->arena, "-I%s", in_folder(build, "runtime")));
        VEC_PUSH(*words, arena_format(&build->arena, "-I%s", in_folder(build, "runtime/include")));
    }
    add_words(words, getenv("CFLAGS"), &build->arena);
}

/* The compiler's words and then `more`, ending with NULL. */
static const char **command(Build *build, const char *const *more, size_t count) {
    size_t own = build->compiler.count;
    const char **argv = arena_allocate(&build->arena, own + count + 1, sizeof *argv);
    for (size_t i = 0; i < own + count; i++)
        argv[i] = i < own ? build->compiler.items[i] : more[i - own];
    return argv;
}

static bool write_files(Build *build, const Bundle *bundle, Error *error) {
    for (size_t i = 0; i < bundle->files.count; i++)
        if (path_has_extension(bundle->files.items[i]->path, ".c"))
            VEC_PUSH(build->sources, in_folder(build, bundle->files.items[i]->path));
    return bundle_write(bundle, build->folder.bytes, error);
}

/* The compiled runtime saves many seconds, but a cross-compiler needs the sources. */
static bool write_runtime(Build *build, const Bundle *own, const char **archive, Error *error) {
    Text machine = {0};
    Bundle runtime = {0};
    bool ok = process_capture(command(build, (const char *[]){"-dumpmachine"}, 1), &machine, error);
    bool is_native =
        strncmp(text_string(&machine), RUNTIME_MACHINE, strcspn(RUNTIME_MACHINE, "-") + 1) == 0;
    if (is_native && bundle_add_compiled_runtime(&runtime, own))
        *archive = in_folder(build, RUNTIME_ARCHIVE);
    else
        bundle_add_runtime_sources(&runtime, own);
    ok = ok && write_files(build, &runtime, error);
    bundle_free(&runtime);
    text_free(&machine);
    return ok;
}

static const char *object_of(Build *build, size_t source) {
    return arena_format(&build->arena, "%s.o", build->sources.items[source]);
}

static bool compile_sources(Build *build, Error *error) {
    size_t at_once = 2 * (size_t)sysconf(_SC_NPROCESSORS_ONLN), started = 0, finished = 0;
    pid_t *processes = arena_allocate(&build->arena, build->sources.count, sizeof *processes);
    bool ok = true;
    while (finished < started || (ok && started < build->sources.count)) {
        if (ok && started < build->sources.count && started - finished < at_once) {
            const char *more[] = {"-c", build->sources.items[started], "-o",
                                  object_of(build, started)};
            ok = process_start(command(build, more, COUNT_OF(more)), NULL, &processes[started],
                               error);
            started += ok;
        } else {
            ok &= process_wait(processes[finished++], build->compiler_name, error);
        }
    }
    return ok;
}

static bool is_part_of_libc(const char *word) {
    return strcmp(word, "-lm") == 0 || strcmp(word, "-ldl") == 0 || strcmp(word, "-lpthread") == 0;
}

static void add_libraries(Build *build, Words *words) {
    static const char *const LAST_WORDS[] = {
        [PRODUCT_PROGRAM] = "-lm",
        [PRODUCT_TRAINER] = "-Wl,--as-needed " RUNTIME_LIBS,
        [PRODUCT_LIBRARY] = "-shared -lm",
        [PRODUCT_OBJECT] = "-r -nostdlib",
    };
    Words last = {0};
    add_words(&last, LAST_WORDS[build->product], &build->arena);
    if (build->linkage == LINK_STATIC)
        VEC_PUSH(*words, "-static");
    for (size_t i = 0; i < last.count; i++) {
        bool bound = build->linkage == LINK_ALL_BUT_LIBC && !is_part_of_libc(last.items[i]);
        add_words(words, bound ? "-Wl,-Bstatic" : "", &build->arena);
        VEC_PUSH(*words, last.items[i]);
        add_words(words, bound ? "-Wl,-Bdynamic" : "", &build->arena);
    }
    free(last.items);
}

static bool link_objects(Build *build, const char *archive, const char *linked, Error *error) {
    Words more = {0};
    add_words(&more, build->product == PRODUCT_OBJECT ? "" : getenv("LDFLAGS"), &build->arena);
    for (size_t i = 0; i < build->sources.count; i++)
        VEC_PUSH(more, object_of(build, i));
    if (archive)
        VEC_PUSH(more, archive);
    add_libraries(build, &more);
    VEC_PUSH(more, "-o");
    VEC_PUSH(more, linked);
    pid_t process;
    bool ok = process_start(command(build, more.items, more.count), NULL, &process, error) &&
              process_wait(process, build->compiler_name, error);
    free(more.items);
    return ok;
}

/* Whether the compiler can link these libraries and nothing else. */
static bool finds_libraries(Build *build, const char *libraries) {
    Words more = {0};
    add_words(&more, getenv("LDFLAGS"), &build->arena);
    add_words(&more, libraries, &build->arena);
    add_words(&more, "-shared -o", &build->arena);
    VEC_PUSH(more, in_folder(build, "probe.so"));
    bool found = process_succeeds(command(build, more.items, more.count));
    free(more.items);
    return found;
}

/* conda's compilers, like cross-compilers, look for libraries only under a root of their own. */
static void blame_missing_libraries(Build *build, Error *error) {
    if (!finds_libraries(build, "-lm") || finds_libraries(build, RUNTIME_LIBS))
        return;
    const char *compiler = getenv("CC");
    error_set(error, STATUS_SYSTEM,
              "%s cannot see the system's libraries that a trainer needs (%s); %s",
              build->compiler_name, RUNTIME_LIBS,
              compiler && *compiler
                  ? "if conda has set CC, run CC=cc CFLAGS= LDFLAGS= ltlfc build ..., or "
                    "install them for this compiler"
                  : "install their development packages");
}

static bool deliver(const char *linked, const char *path, bool is_object, Error *error) {
    Text contents = {0};
    bool ok = file_read(linked, MAX_PRODUCT_BYTES, &contents, error);
    if (!ok)
        error_set(error, STATUS_SYSTEM, "the C compiler made no output; check CC and CFLAGS");
    /* Only we ask for objects, and in a scratch folder, so they need no signature. */
    OutputFile file = {
        {.path = path, .kind = FILE_PROGRAM}, contents.bytes, contents.length, is_object};
    ok = ok && output_write_all(&file, 1, error);
    text_free(&contents);
    return ok;
}

bool toolchain_build(const Bundle *sources, Product product, Linkage linkage, const char *output,
                     Error *error) {
    Build build = {.product = product, .linkage = linkage};
    if (!scratch_create(&build.folder, error))
        return false;
    choose_compiler(&build);
    const char *archive = NULL, *linked = in_folder(&build, "linked.out");
    bool ok = write_files(&build, sources, error) &&
              (product != PRODUCT_TRAINER || write_runtime(&build, sources, &archive, error)) &&
              compile_sources(&build, error) && link_objects(&build, archive, linked, error);
    if (!ok && product == PRODUCT_TRAINER && linkage == LINK_SHARED)
        blame_missing_libraries(&build, error);
    if (!ok)
        error_prefix(error, "C compiler: ");
    ok = ok && deliver(linked, output, product == PRODUCT_OBJECT, error);
    scratch_remove(&build.folder);
    free(build.compiler.items);
    free(build.sources.items);
    arena_free(&build.arena);
    return ok;
}
