#include "cli/commands.h"
#include "cli/generate.h"
#include "emit/runtime.h"

static const char *const TARGET_NAMES[] = {"monitor", "layer", "trainer", "python", NULL};
static const Target TARGETS[] = {TARGET_MONITOR, TARGET_LAYER, TARGET_TRAINER, TARGET_PYTHON};

static bool emit(Generation *generation, CommandLine *line, int choice, const char *folder,
                 Error *error) {
    if (choice < 0)
        return fail(error, STATUS_INPUT,
                    "say what to emit: --target monitor, layer, trainer or python");
    if (!folder || !*folder)
        return fail(error, STATUS_INPUT, "say where to write: -o DIR");
    if (!generate(generation, line, TARGETS[choice], NULL, error))
        return false;
    if (TARGETS[choice] == TARGET_TRAINER)
        bundle_add_trainer_project(&generation->bundle, generation->emit.name);
    return bundle_write(&generation->bundle, folder, error);
}

Status run_emit(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    Generation generation;
    generation_init(&generation);
    int target = -1;
    const char *folder = NULL;
    const Option options[] = {
        {"target", NULL, "what to write", .choice = &target, .choices = TARGET_NAMES},
        {"output", "DIR", "the folder to write into", 'o', .text = &folder},
        {"header-only", NULL, "a monitor as one header", .flag = &generation.emit.header_only},
        {0},
    };
    CommandLine line = {
        .usage = "ltlfc emit SPEC --target monitor|layer|trainer|python -o DIR [options]",
        .summary =
            "Writes a spec as C source. A monitor or a layer is NAME.h and NAME.c; a layer also\n"
            "includes NAME_sweep.h. A trainer is a folder that builds with make, and a Python\n"
            "package one that builds with pip.",
        .examples = "ltlfc emit door.ltlf --target monitor -o src\n"
                    "ltlfc emit -f 'G(a -> F b)' --target layer --name response -o src\n"
                    "ltlfc emit digits.ltlf --target trainer -o digits && make -C digits\n",
        .tables = {options, generation.options, generation.input.options},
        .max_operands = 1,
    };
    bool ok =
        options_parse(&line, argc, argv, error) && emit(&generation, &line, target, folder, error);
    generation_free(&generation);
    return ok ? STATUS_OK : error->status;
}
