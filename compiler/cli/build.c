#include "base/file.h"
#include "base/output.h"
#include "cli/commands.h"
#include "cli/generate.h"
#include "cli/process.h"
#include "cli/toolchain.h"

#include <string.h>

enum { MAX_LIBRARY_BYTES = 1 << 30 };

static const char *const TARGET_NAMES[] = {"trainer", "monitor", "python", NULL};
static const Target TARGETS[] = {TARGET_TRAINER, TARGET_MONITOR_PROGRAM, TARGET_PYTHON};

/* The library joins the bundle, so that a failed compiler leaves no half of a package. */
static bool build_package(Bundle *bundle, const char *name, const char *folder, Error *error) {
    Text scratch = {0};
    if (!scratch_create(&scratch, error))
        return false;
    const char *library = arena_format(&bundle->arena, "%s/library", scratch.bytes);
    bool ok = toolchain_build(bundle, PRODUCT_LIBRARY, LINK_SHARED, library, error) &&
              file_read(library, MAX_LIBRARY_BYTES, bundle_add(bundle, "_native.so"), error) &&
              bundle_write(bundle, folder, error);
    scratch_remove(&scratch);
    if (ok && strcmp(path_base(folder), name) != 0)
        fprintf(stderr, "note: `import %s` works after pip install, or from a folder named %s\n",
                name, name);
    return ok;
}

static bool is_named_like_a_spec(const char *path) {
    return path_has_extension(path, ".ltlf") || path_has_extension(path, ".decl") ||
           path_has_extension(path, ".ltn");
}

static bool build(Generation *generation, CommandLine *line, Target target, bool is_static,
                  const char *output, Error *error) {
    if (is_static && target == TARGET_PYTHON)
        return fail(error, STATUS_INPUT, "--static is for programs, not Python packages");
    if (!output || !*output)
        return fail(error, STATUS_INPUT, "say what to call the result: -o PATH");
    if (line->operand_count > 0 && same_destination(line->operands[0], output))
        return fail(error, STATUS_INPUT, "-o %s would overwrite the spec", output);
    if (is_named_like_a_spec(output))
        return fail(error, STATUS_INPUT, "-o %s is named like a spec; -o names what is built",
                    output);
    if (target != TARGET_PYTHON &&
        !output_allowed((Destination){.path = output, .kind = FILE_PROGRAM}, error))
        return false;
    size_t length = strlen(output);
    while (target == TARGET_PYTHON && length > 1 && output[length - 1] == '/')
        length--;
    const char *path = arena_copy(&generation->bundle.arena, output, length);
    if (!generate(generation, line, target, path, error))
        return false;
    Bundle *bundle = &generation->bundle;
    Product product = target == TARGET_TRAINER ? PRODUCT_TRAINER : PRODUCT_PROGRAM;
    Linkage linkage = !is_static              ? LINK_SHARED
                      : generation->emit.cuda ? LINK_ALL_BUT_LIBC
                                              : LINK_STATIC;
    sigset_t before = signals_hold();
    bool ok = target == TARGET_PYTHON ? build_package(bundle, generation->emit.name, path, error)
                                      : toolchain_build(bundle, product, linkage, path, error);
    signals_release(&before);
    return ok;
}

Status run_build(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    Generation generation;
    generation_init(&generation);
    int target = 0;
    bool is_static = false;
    const char *output = NULL;
    const Option options[] = {
        {"output", "PATH", "the executable, or the package's folder", 'o', .text = &output},
        {"target", NULL, "what to build (default: trainer)", .choice = &target,
         .choices = TARGET_NAMES},
        {"static", NULL, "link the libraries in, to run where they are not installed",
         .flag = &is_static},
        {0},
    };
    CommandLine line = {
        .usage = "ltlfc build SPEC -o PATH [options]",
        .summary = "Compiles a spec into a trainer, a monitor that reads events from standard "
                   "input,\nor a Python package. Uses $CC, $CFLAGS and $LDFLAGS.",
        .examples = "ltlfc build -f 'G(a -> F b)' --exclusive -o response && ./response train\n"
                    "ltlfc build smokers.ltn -o smokers && ./smokers train\n"
                    "ltlfc build door.ltlf --target monitor -o door && ./door < events.txt\n"
                    "ltlfc build door.ltlf --target python -o door && python -c 'import door'\n",
        .tables = {options, generation.options, generation.input.options},
        .max_operands = 1,
    };
    bool ok = options_parse(&line, argc, argv, error) &&
              build(&generation, &line, TARGETS[target], is_static, output, error);
    generation_free(&generation);
    return ok ? STATUS_OK : error->status;
}
