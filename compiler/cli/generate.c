#include "cli/generate.h"

#include "base/c_text.h"
#include "base/file.h"
#include "translate/dump.h"

#include <ctype.h>
#include <string.h>

static const struct {
    EmitSpec *emit;
    World world;
} TARGETS[] = {
    [TARGET_TRAINER] = {emit_trainer, WORLD_CLOSED},
    [TARGET_MONITOR] = {emit_monitor, WORLD_TIMED},
    [TARGET_LAYER] = {emit_layer, WORLD_CLOSED},
    [TARGET_MONITOR_PROGRAM] = {emit_monitor_program, WORLD_TIMED},
    [TARGET_PYTHON] = {emit_python, WORLD_CLOSED},
};

static const char *const FAILURES_NAMES[] = {"none", "known", "all", NULL};

void generation_init(Generation *generation) {
    *generation = (Generation){
        .semantics = SEMANTICS_DEFAULT,
        .style = STYLE_DEFAULT,
        .failures = -1,
        .options =
            {
                {"name", "NAME", "prefixes the generated names (default: from the file name)",
                 .text = &generation->emit.name},
                {"net", "NET",
                 "a net's name, such as lenet5, or a layer list (default: by the inputs)",
                 .text = &generation->emit.net},
                {"semantics", NULL, "of a trainer or layer (default: exact)",
                 .choice = &generation->semantics, .choices = SEMANTICS_NAMES},
                {"style", NULL, "of the step (default: unrolled, until that is too large)",
                 .choice = &generation->style, .choices = STYLE_NAMES},
                {"cuda", NULL, "a trainer or layer also runs on an NVIDIA GPU",
                 .flag = &generation->emit.cuda},
                {"no-layer", NULL, "a Python package has only the monitor, which needs no product",
                 .flag = &generation->emit.no_layer},
                {"field-prefix", "TEXT", "goes before the name of each field of a monitor's event",
                 .text = &generation->emit.monitor.field_prefix},
                {"failures", NULL, "which of them a monitor counts (default: known, to 64 rules)",
                 .choice = &generation->failures, .choices = FAILURES_NAMES},
                {"capacity", "N", "how much a monitor keeps of one window in time (default: 64)",
                 .count = &generation->emit.monitor.capacity, .least = 2, .most = MAX_CAPACITY},
            },
    };
    input_init(&generation->input);
}

static bool check_monitor_options(const MonitorOptions *options, Target target, Error *error) {
    const char *prefix = options->field_prefix;
    if ((prefix || options->failures || options->capacity) &&
        (target == TARGET_TRAINER || target == TARGET_LAYER))
        return fail(error, STATUS_INPUT,
                    "--field-prefix, --failures and --capacity are for monitors");
    for (const char *c = prefix; c && *c; c++)
        if (!(c == prefix ? isalpha((unsigned char)*c) : isalnum((unsigned char)*c) || *c == '_'))
            return fail(error, STATUS_INPUT,
                        "--field-prefix takes a letter, then letters, digits and '_'");
    return true;
}

/* An option that the target would ignore is a mistake worth hearing about. */
static bool check_options(const Generation *generation, Target target, Error *error) {
    const EmitOptions *emit = &generation->emit;
    bool is_monitor = target == TARGET_MONITOR || target == TARGET_MONITOR_PROGRAM;
    if (emit->net && (target != TARGET_TRAINER || generation->input.language == LANGUAGE_LTN))
        return fail(error, STATUS_INPUT, "--net is for trainers of temporal specs");
    if (emit->semantics != SEMANTICS_DEFAULT && is_monitor)
        return fail(error, STATUS_INPUT, "--semantics is for trainers and layers, not monitors");
    if (emit->cuda && (is_monitor || generation->input.language == LANGUAGE_LTN))
        return fail(error, STATUS_INPUT, "--cuda is for trainers and layers of temporal specs");
    if (emit->header_only && target != TARGET_MONITOR)
        return fail(error, STATUS_INPUT, "--header-only is for monitors");
    if (emit->no_layer && target != TARGET_PYTHON)
        return fail(error, STATUS_INPUT, "--no-layer is for Python packages");
    return check_monitor_options(&emit->monitor, target, error);
}

static bool choose_name(Generation *generation, const char *namesake, Error *error) {
    const char *given = generation->emit.name;
    if (!given) {
        const char *path = generation->input.source.path;
        const char *base = namesake         ? path_base(namesake)
                           : path[0] == '<' ? "spec"
                                            : path_base(path);
        const char *stem = arena_copy(&generation->scope.arena, base, strcspn(base, "."));
        generation->emit.name = c_identifier(&generation->scope, stem);
        return true;
    }
    const char *valid = c_identifier(&generation->scope, given);
    return strcmp(valid, given) == 0 ||
           fail(error, STATUS_INPUT, "--name '%s' cannot start a name in C; try %s", given, valid);
}

/* A Declare model with time windows has no layer, but its Python package has the monitor. */
static bool parse_for(Input *input, Target target, Error *error) {
    if (input_parse(input, TARGETS[target].world, error))
        return true;
    Error also;
    return target == TARGET_PYTHON && input->language == LANGUAGE_DECL &&
           input->spec.rules.count == 0 && input_parse(input, WORLD_TIMED, &also) &&
           input->spec.vocabulary.has_clock;
}

bool generate(Generation *generation, CommandLine *line, Target target, const char *namesake,
              Error *error) {
    Input *input = &generation->input;
    EmitOptions *emit = &generation->emit;
    emit->semantics = (Semantics)generation->semantics;
    emit->style = (Style)generation->style;
    emit->monitor.failures = (Failures)(FAILURES_NONE + generation->failures);
    emit->limits = input->limits;
    emit->notes = stderr;
    if (!input_read_only(input, line, error) || !check_options(generation, target, error) ||
        !choose_name(generation, namesake, error))
        return false;
    emit->plans = input->dumps >> STAGE_PLAN & 1 ? stderr : NULL;
    if (input->language == LANGUAGE_LTN && target == TARGET_TRAINER)
        return emit_theory_trainer(&input->source, emit, &generation->bundle, error);
    return parse_for(input, target, error) &&
           TARGETS[target].emit(&input->spec, emit, &generation->bundle, error);
}

void generation_free(Generation *generation) {
    bundle_free(&generation->bundle);
    names_free(&generation->scope);
    input_free(&generation->input);
}
